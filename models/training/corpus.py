"""Streams PGN files into shards of blind games with their labels, in flat memory."""

import json
import pickle
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from games.errors import InputError
from games.pgn import lines_of, tags
from games.pgn.movetext import Scoresheet
from games.pgn.reader import game_from_sheet, unplayed_game
from games.pgn.splitting import passages, scoresheets
from models.blind import BlindGame, blind
from models.board.replay import pack_san
from models.eval_scale import rescaled_evals
from models.rating.ratings import MIN_PLIES
from models.scales import on_todays_scale
from models.training.running import Progress, digest, in_parallel, stamps, write_whole

SHARD_GAMES = 1024


@dataclass(frozen=True, slots=True)
class Example:
    """`players` are hashes of the names: they keep a player's games together, and no more.

    `owner` is the side, 0 for White, of someone who plays in most of a file's games. A model
    could learn to recognise them, so that side is neither learnt from nor scored.
    """

    game: BlindGame
    ratings: tuple[int, int]
    players: tuple[int, int]
    owner: int | None = None

    @property
    def labels(self) -> tuple[int, int]:
        """The ratings to learn. An owner's opponent stands for both sides."""
        if self.owner is None:
            return self.ratings
        return self.ratings[1 - self.owner], self.ratings[1 - self.owner]


@dataclass(frozen=True)
class Corpus:
    folder: Path
    shards: int
    games: int
    skipped: dict[str, int]
    # How many Lichess games were played on each day.
    days: dict[str, int] = field(default_factory=dict)

    def shard(self, index: int) -> list[Example]:
        examples: list[Example] = pickle.loads((self.folder / f"{index}.pickle").read_bytes())
        return examples

    def examples(self, limit: int | None = None) -> Iterator[Example]:
        """The first `limit` games. Shards mix all the files, so these are a fair sample."""
        return islice((each for index in range(self.shards) for each in self.shard(index)), limit)


def corpus_in(work: Path, files: Sequence[Path], jobs: int, progress: Progress) -> Corpus:
    """Every run in `work` that names these files shares one reading of them."""
    return build_corpus(files, work / f"games-{digest(stamps(files))}", jobs, progress)


def build_corpus(files: Sequence[Path], folder: Path, jobs: int, progress: Progress) -> Corpus:
    """Reads the files, unless the folder already holds just these."""
    sources = stamps(files)
    index = folder / "index.json"
    if index.exists() and (saved := json.loads(index.read_text())).pop("sources") == sources:
        return Corpus(folder, **saved)
    folder.mkdir(parents=True, exist_ok=True)
    index.unlink(missing_ok=True)
    skipped: Counter[str] = Counter()
    days: Counter[str] = Counter()
    shards = games = 0
    stream = _interleaved(files, progress)
    batches = iter(lambda: list(islice(stream, SHARD_GAMES)), [])
    for shard, kept, reasons, shard_days in in_parallel(_read_batch, batches, jobs):
        skipped += reasons
        days += shard_days
        if kept:
            (folder / f"{shards}.pickle").write_bytes(shard)
            shards, games = shards + 1, games + kept
    if not games:
        reasons_text = ", ".join(f"{count} {reason}" for reason, count in skipped.items())
        raise InputError(f"Those files hold no usable rated game ({reasons_text or 'no games'}).")
    summary = {"shards": shards, "games": games, "skipped": dict(skipped), "days": dict(days)}
    write_whole(index, json.dumps(summary | {"sources": sources}).encode())
    return Corpus(folder, shards, games, dict(skipped), dict(days))


def _interleaved(files: Sequence[Path], progress: Progress) -> Iterator[str]:
    """Reads every file at the same pace, so that each shard mixes them all."""
    sizes = [max(file.stat().st_size, 1) for file in files]
    with ExitStack() as stack:
        handles = [stack.enter_context(file.open("rb")) for file in files]
        streams = {index: passages(lines_of(handle)) for index, handle in enumerate(handles)}
        while streams:
            index = min(streams, key=lambda each: handles[each].tell() / sizes[each])
            try:
                taken = list(islice(streams[index], 16))
            except InputError as error:
                raise InputError(f"{files[index]}: {error}") from error
            if not taken:
                del streams[index]
            yield from taken
            progress("Reading games", sum(handle.tell() for handle in handles) / sum(sizes))


def read_examples(file: Path) -> Iterator[Example]:
    """The usable games of one file, in order."""
    with file.open("rb") as handle:
        for sheet in scoresheets(lines_of(handle)):
            with suppress(InputError):
                if isinstance(found := _example(sheet), Example):
                    yield found


def _read_batch(batch: list[str]) -> tuple[bytes, int, Counter[str], Counter[str]]:
    examples: list[Example] = []
    days: Counter[str] = Counter()
    skipped: Counter[str] = Counter()
    for passage in filter(str.strip, batch):
        try:
            for sheet in scoresheets([passage]):
                found = _example(sheet)
                if isinstance(found, Example):
                    examples.append(found)
                    if found.game.site == "lichess" and (day := tags.played_on(sheet.tags)):
                        days[day.isoformat()] += 1
                else:
                    skipped[found] += 1
        except InputError:
            skipped["unreadable"] += 1
    return pickle.dumps(examples), len(examples), skipped, days


def _example(sheet: Scoresheet) -> Example | str:
    """The example, or why the game is of no use."""
    if "fen" in sheet.tags or sheet.tags.get("variant", "standard").lower() != "standard":
        return "not standard chess"
    if len(sheet.moves) < MIN_PLIES and not sheet.fault:
        return "too short"
    game = unplayed_game(sheet)
    if game.white.rating is None or game.black.rating is None:
        return "unrated"
    if "BOT" in (game.white.title, game.black.title):
        return "played by a bot"
    if game.result == "*":
        return "unfinished"
    moves = pack_san(sheet.moves)
    if moves is None:
        game = game_from_sheet(sheet)
    white, black = (
        zlib.crc32((tags.known(sheet.tags, side) or side + "".join(sheet.moves)).encode())
        for side in ("white", "black")
    )
    ratings = (
        on_todays_scale(game.white.rating or 0, game),
        on_todays_scale(game.black.rating or 0, game),
    )
    owner = {"white": 0, "black": 1}.get(sheet.tags.get("owner", "").lower())
    return Example(blind(game, rescaled_evals(game), moves), ratings, (white, black), owner)

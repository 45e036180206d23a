"""A finished game, whatever its source."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from typing import Literal

import chess

Site = Literal["lichess", "chesscom"]
Speed = Literal["ultrabullet", "bullet", "blitz", "rapid", "classical", "correspondence"]
Result = Literal["1-0", "0-1", "1/2-1/2", "*"]
Ending = Literal["normal", "time", "abandoned"]

SITE_NAMES: dict[Site, str] = {"lichess": "Lichess", "chesscom": "Chess.com"}
MAX_PLIES = 1200
_SPEED_LIMITS: tuple[tuple[int, Speed], ...] = (
    (30, "ultrabullet"),
    (180, "bullet"),
    (480, "blitz"),
    (1500, "rapid"),
    (21600, "classical"),
)


@dataclass(frozen=True, slots=True)
class Eval:
    """An engine's verdict from White's side: centipawns, or moves to mate."""

    cp: int | None = None
    mate: int | None = None

    def centipawns(self, limit: int) -> int:
        """The verdict within ±limit, where any mate counts as the limit."""
        if self.mate is not None:
            return limit if self.mate > 0 else -limit
        return max(-limit, min(limit, self.cp or 0))


@dataclass(frozen=True, slots=True)
class TimeControl:
    """Seconds at the start and added per move. `daily` clocks reset with every move."""

    initial: float
    increment: float = 0
    daily: bool = False

    @property
    def expected_seconds(self) -> float:
        return self.initial + 40 * self.increment

    @property
    def speed(self) -> Speed:
        """Lichess's name for this pace."""
        if not self.daily:
            for limit, speed in _SPEED_LIMITS:
                if self.expected_seconds < limit:
                    return speed
        return "correspondence"

    def __str__(self) -> str:
        if self.daily:
            days = self.initial / 86400
            return f"{days:g} day{'' if days == 1 else 's'} a move" if days else "no clock"
        minutes = {15: "¼", 30: "½", 45: "¾"}.get(int(self.initial), f"{self.initial / 60:.3g}")
        return f"{minutes}+{self.increment:g}"


def went_berserk(site: Site | None, control: TimeControl | None, first_clock: float | None) -> bool:
    """Lichess shows it only as a first clock that is halved. It forfeits the increment too."""
    if site == "chesscom" or control is None or not control.initial or first_clock is None:
        return False
    return abs(first_clock - control.initial / 2) <= 1


@dataclass(frozen=True, slots=True)
class Player:
    name: str | None = None
    rating: int | None = None
    title: str | None = None
    provisional: bool = False


@dataclass(frozen=True, slots=True)
class Game:
    """`clocks`, `evals`, `best_moves` and `lines` hold one entry per ply, or are None altogether.

    A line is the engine's play in place of that ply's move, in UCI. `may_be_cut` marks a paste
    whose tags give a result that its moves stop short of. `occasion` holds its PGN's Event, Site
    and Round tags as written. They are only handed back, and tell no two games apart.
    """

    moves: tuple[str, ...]
    clocks: tuple[float | None, ...] | None = None
    evals: tuple[Eval | None, ...] | None = None
    best_moves: tuple[str | None, ...] | None = None
    result: Result = "*"
    ending: Ending = "normal"
    white: Player = field(default_factory=Player)
    black: Player = field(default_factory=Player)
    site: Site | None = None
    time_control: TimeControl | None = None
    played_on: date | None = None
    ended_at: float | None = None
    start_fen: str | None = None
    chess960: bool = False
    over_the_board: bool = False
    opening: str | None = None
    lichess_id: str | None = None
    chesscom_path: str | None = None
    notes: tuple[str, ...] = ()
    lines: tuple[tuple[str, ...] | None, ...] | None = None
    may_be_cut: bool = False
    # The eval of a set-up position, before any move.
    start_eval: Eval | None = None
    occasion: tuple[tuple[str, str], ...] = field(default=(), compare=False)

    @property
    def speed(self) -> Speed | None:
        return self.time_control.speed if self.time_control else None

    @property
    def is_standard(self) -> bool:
        return self.start_fen is None and not self.chess960

    @property
    def white_starts(self) -> bool:
        return self.start_fen is None or self.start_fen.split()[1] == "w"

    @property
    def fingerprint(self) -> str:
        """The same for the same moves, however the game was written down."""
        return hashlib.sha256(" ".join((self.start_fen or "", *self.moves)).encode()).hexdigest()

    def player(self, color: chess.Color) -> Player:
        return self.white if color == chess.WHITE else self.black

    def mover(self, ply: int) -> chess.Color:
        """Who made the move at this zero-based index."""
        return (ply % 2 == 0) == self.white_starts

    def board(self, plies: int = 0) -> chess.Board:
        """The position after so many plies."""
        board = chess.Board(self.start_fen or chess.STARTING_FEN, chess960=self.chess960)
        for uci in self.moves[:plies]:
            board.push(chess.Move.from_uci(uci))
        return board

    def ends_in_mate(self) -> bool:
        return _ends_in_mate(Game(self.moves, start_fen=self.start_fen, chess960=self.chess960))

    def replay(self) -> Iterator[tuple[chess.Board, chess.Move]]:
        """Each move with the position before it. The board is reused, so copy it to keep it."""
        board = self.board()
        for uci in self.moves:
            move = chess.Move.from_uci(uci)
            yield board, move
            board.push(move)


@lru_cache(maxsize=16)
def _ends_in_mate(game: Game) -> bool:
    """Scoring asks this many times, and each answer takes a replay."""
    return game.board(len(game.moves)).is_checkmate()


def move_label(board: chess.Board, written: str) -> str:
    """A move with its number, such as `11... Nf6`, given the position before it."""
    return f"{board.fullmove_number}{'.' if board.turn else '...'} {written}"

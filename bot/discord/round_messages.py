"""What a round's messages say. Only what is given a `Result` or a `Score` may tell an answer."""

from dataclasses import dataclass

import discord

from bot import wording
from bot.discord.card_messages import alt_text
from bot.discord.components import picture
from bot.discord.text import clip, escape
from bot.rounds.guesses import DISCORD_MEDIAN_ID, Guess
from bot.rounds.points import MOST_POINTS, points
from bot.rounds.results import Result
from bot.rounds.round import Round
from bot.rounds.state import State
from bot.service.daily import Score
from bot.service.pictures import Pictures
from bot.service.rounds import RoundView
from games.game import Game, move_label
from models.rating.ratings import HIGHEST_RATING, LOWEST_RATING
from workers.drawing.replay import draw_position
from workers.pictures import Placing, RevealPicture
from workers.report import Report

_CLOSEST = 5
_WINNERS_NAMED = 12
_MOVES_AROUND = 60
_SHARE_SQUARES = 5
_ENDINGS = {
    State.LOCKED: "Guesses are locked.",
    State.REVEALED: "This round is over.",
    State.CANCELLED: "This round was cancelled. Nothing was scored.",
    State.VOID: "A host voided this round. Its points were taken back.",
}


@dataclass(frozen=True)
class Attachment:
    content: bytes
    name: str
    alt_text: str

    def file(self) -> discord.File:
        return picture(self.content, self.name, self.alt_text)


def title(round_: Round) -> str:
    if round_.mode.private:
        return round_.mode.name.capitalize()
    name = (
        f"Daily game of {round_.day}, round #{round_.id}" if round_.day else f"Round #{round_.id}"
    )
    total = round_.options.rounds
    return f"{name}, game {round_.position} of {total}" if total > 1 else name


def question(round_: Round) -> str:
    return f"**{title(round_)}: what is these players' mean rating?**"


def status(view: RoundView) -> str:
    round_, game = view.round, view.report.game
    facts = [
        wording.setting(view.report),
        wording.counted((len(game.moves) + 1) // 2, "move"),
        wording.outcome(game),
    ]
    if band := round_.options.band:
        facts.append(_band(*band))
    if not round_.mode.ranked and not round_.mode.private:
        facts.append("off the leaderboards")
    if round_.state is not State.OPEN:
        state = _ENDINGS[round_.state]
    elif round_.mode.private:
        state = "Only you see this, and it stays off the boards."
    else:
        when = f"<t:{round(round_.deadline)}:R>" if round_.deadline else "when the host says"
        state = f"Locks {when}. The model has made its guess."
    if not round_.mode.private and round_.state not in (State.CANCELLED, State.VOID):
        state += f" **{wording.counted(view.guesses, 'guess')}**"
    return f"{question(round_)}\n{' · '.join(facts)}\n{state}"


def saved(round_: Round, made: Guess) -> str:
    text = f"Your guess of **{made.guess}** is saved."
    if round_.state is State.OPEN:
        text += " You can change it until the lock."
    if not made.ranked:
        text += (
            " It is unranked and earns no points, because you may have seen this game's ratings:"
            " in another server, or by asking me about it."
        )
    return text


async def replay(pictures: Pictures, view: RoundView) -> Attachment:
    moves = (len(view.report.game.moves) + 1) // 2
    return Attachment(
        await pictures.replay(view.round, view.report),
        f"round-{view.round.id}.gif",
        f"An anonymous game of {moves} moves. Step through lists them.",
    )


def position(game: Game, ply: int, *, flipped: bool) -> tuple[str, Attachment]:
    """The moves around a ply, and its board."""
    words, label = [], "Start"
    for index, (board, move) in enumerate(game.replay()):
        san = board.san(move)
        word = move_label(board, san) if board.turn else san
        if index == ply - 1:
            label, word = move_label(board, san), f"**[{word}]**"
        words.append(word)
    first = max(0, ply - _MOVES_AROUND) // 2 * 2
    shown = ["…"] * (first > 0) + words[first : first + 2 * _MOVES_AROUND]
    shown += ["…"] * (first + 2 * _MOVES_AROUND < len(words))
    image = draw_position(game, ply, label, flipped=flipped)
    alt = f"{label}. Position: {game.board(ply).board_fen()}"
    return clip(f"Moves: {' '.join(shown)}"), Attachment(image, "position.png", alt)


def reveal_heading(round_: Round) -> str:
    return f"**{title(round_)}: the mean rating was {round_.answer}**"


def reveal_text(result: Result, report: Report, lichess_url: str) -> str:
    lines = _verdict(result, report)
    if report.game.lichess_id:
        lines.insert(1, f"<{lichess_url}/{report.game.lichess_id}>")
    elif report.game.chesscom_path:
        lines.insert(1, f"<https://www.chess.com/game/{report.game.chesscom_path}>")
    lines += [
        f"{place}. {escape(each.name)}: {each.guess}, {wording.counted(each.points or 0, 'point')}"
        for place, each in enumerate(result.closest("discord")[:_CLOSEST], 1)
    ]
    lines += [_winners(result), *_left_off_the_boards(result), *_series(result)]
    if real := wording.real_ratings(report):
        lines.append(f"Real ratings: {real}")
    return clip("\n".join(lines))


async def reveal_pictures(pictures: Pictures, result: Result, report: Report) -> list[Attachment]:
    round_, ranked = result.round, result.closest("discord")
    plot = RevealPicture(
        title(round_),
        report.scale_label,
        round_.answer,
        round_.model,
        _median(result),
        [each.guess for each in ranked],
        [Placing(each.name, each.guess, each.points or 0) for each in ranked[:_CLOSEST]],
    )
    alt = " ".join(_verdict(result, report)).replace("**", "")
    return [
        Attachment(await pictures.draw(round_, plot), f"reveal-{round_.id}.png", alt),
        Attachment(await pictures.card(round_, report), "guesselo.png", alt_text(report)),
    ]


def share_line(score: Score) -> str:
    """With no rating in it."""
    round_ = score.round
    own, model = abs(score.guess - round_.answer), abs(round_.model - round_.answer)
    filled = round(_SHARE_SQUARES * points(own) / MOST_POINTS)
    verdict = "beat" if own < model else "tied with" if own == model else "lost to"
    return (
        f"guesselo daily {round_.day} {'🟩' * filled}{'⬜' * (_SHARE_SQUARES - filled)} "
        f"{verdict} the model · streak {score.streak}"
    )


def _band(low: int, high: int) -> str:
    if low == LOWEST_RATING:
        return f"under {high}"
    return f"over {low}" if high == HIGHEST_RATING else f"between {low} and {high}"


def _median(result: Result) -> int | None:
    median = result.guess_by("median", DISCORD_MEDIAN_ID)
    return median.guess if median else None


def _verdict(result: Result, report: Report) -> list[str]:
    round_, median = result.round, _median(result)
    misses = f"The model said {round_.model}, off by {result.miss(round_.model)}."
    if median and len(result.closest("discord")) > 1:
        misses += f" The crowd's median was {median}, off by {result.miss(median)}."
    return [f"{reveal_heading(round_)} ({wording.setting(report)})", misses]


def _winners(result: Result) -> str:
    winners = result.beat_the_model("discord")
    if not winners:
        has_guesses = result.closest("discord") or result.unranked
        return "Nobody beat the model." if has_guesses else "Nobody guessed."
    names = ", ".join(escape(each.name) for each in winners[:_WINNERS_NAMED])
    more = len(winners) - _WINNERS_NAMED
    return f"Beat the model: {names}" + (f" and {more} more" if more > 0 else "")


def _left_off_the_boards(result: Result) -> list[str]:
    lines = []
    if result.unranked:
        guesses = wording.counted(len(result.unranked), "unranked guess")
        lines.append(f"Not counted: {guesses}, as this game's ratings were shown elsewhere.")
    if result.ended_too_early and result.closest("discord"):
        least = wording.counted(result.round.mode.fair_seconds // 60, "minute")
        lines.append(f"This round ended within {least}, so it stays off the leaderboards.")
    return lines


def _series(result: Result) -> list[str]:
    series = result.round.series
    is_last = not series.live and (
        result.round.position >= series.options.rounds or series.options.rounds == 1
    )
    totals = ", ".join(f"{escape(row.name)} {row.points}" for row in result.totals)
    lines = [f"**{'Final score' if is_last else 'Score so far'}:** {totals}"] if totals else []
    if series.live and series.mode.break_seconds is not None:
        lines.append("The next game follows shortly.")
    return lines

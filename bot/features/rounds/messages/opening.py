"""What is said of a round while it is played. Nothing here may tell its answer."""

from dataclasses import dataclass

import discord

from bot.core import words as core_words
from bot.core.pictures import Pictures
from bot.discord.components import picture
from bot.discord.text import clip
from bot.features.analysis.messages import card_wording
from bot.features.rounds.messages import counting, daily
from bot.features.rounds.messages.presenting import OpeningExtras
from bot.features.rounds.rules.round import Round
from bot.features.rounds.rules.state import State
from bot.features.rounds.service import pictures
from bot.features.rounds.service.guessing import Receipt
from bot.features.rounds.service.rounds import RoundView
from games.game import Game, move_label
from models.rating.ratings import HIGHEST_RATING, LOWEST_RATING
from models.report import Report
from workers.drawing.replay import draw_position

# One line on a phone, so that the board and the buttons stay still under the thumb.
_PLIES_BEFORE, _PLIES_AFTER = 2, 2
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
    """A posted round's is its own, since a post is known again by it."""
    mode, total = round_.mode, round_.options.rounds
    if mode.private:
        name = mode.title
    elif mode.head_to_head:
        name = f"{mode.title} #{round_.series.id}"
    elif round_.day:
        name = f"Daily game of {round_.day}, round #{round_.id}"
    else:
        name = f"{mode.title} #{round_.id}"
    if total > 1:
        return f"{name}, game {round_.position} of {total}"
    return f"{name}, game {round_.position}" if mode.head_to_head and mode.private else name


def question(round_: Round) -> str:
    return f"**{title(round_)}: what is these players' mean rating?**"


def setting(report: Report) -> str:
    return card_wording.setting(report) + " · over the board" * report.game.over_the_board


def status(view: RoundView, extras: OpeningExtras) -> str:
    round_, game = view.round, view.report.game
    facts = [
        setting(view.report),
        core_words.counted((len(game.moves) + 1) // 2, "move"),
        card_wording.outcome(game),
    ]
    if band := round_.options.band:
        facts.append(_band(*band))
    counts = counting.beforehand(round_) if round_.state.in_play else []
    return "\n".join([question(round_), *extras.lines, " · ".join(facts), _state(view), *counts])


def saved(receipt: Receipt) -> str:
    round_, made = receipt.round, receipt.guess
    text = f"Your guess of **{made.guess}** is saved."
    if round_.state is State.OPEN:
        until = "your rival has guessed" if round_.mode.head_to_head else "the lock"
        text += f" You can change it until {until}."
    if not made.ranked:
        text += (
            " It is unranked and earns no points, because you may have seen this game's ratings:"
            " in another server, or by asking me about it."
        )
    elif not made.in_season:
        text += f" {counting.SITTING_OUT}"
    return "\n".join([text, *(daily.pay_off(receipt.pay_off) if receipt.pay_off else ())])


async def replay(drawer: Pictures, view: RoundView) -> Attachment:
    moves = (len(view.report.game.moves) + 1) // 2
    return Attachment(
        await pictures.replay(drawer, view.round, view.report),
        f"round-{view.round.id}.gif",
        f"An anonymous game of {moves} moves. Step through lists them.",
    )


def position(view: RoundView, ply: int, *, flipped: bool) -> tuple[str, Attachment]:
    """The board after so many plies, under the moves around it."""
    game, round_ = view.report.game, view.round
    written = _written(game)
    first, end = max(0, ply - 1 - _PLIES_BEFORE), ply + _PLIES_AFTER
    words = []
    for index, (label, san) in enumerate(written[first:end], first):
        word = label if index == first or game.mover(index) else san
        words.append(f"**[{word}]**" if index == ply - 1 else word)
    label = written[ply - 1][0] if ply else "Start"
    progress = f"Move {(ply + 1) // 2} of {(len(written) + 1) // 2}" if ply else "The start"
    if round_.state is State.OPEN and round_.deadline:
        progress += f" · locks <t:{round(round_.deadline)}:R>"
    image = draw_position(game, ply, label, flipped=flipped)
    alt = f"{label}. Position: {game.board(ply).board_fen()}"
    return f"{progress}\nMoves: {' '.join(words)}", Attachment(image, "position.png", alt)


def all_moves(game: Game) -> str:
    words = (label if game.mover(ply) else san for ply, (label, san) in enumerate(_written(game)))
    return clip(f"Moves: {' '.join(words)}")


def _state(view: RoundView) -> str:
    round_, mode = view.round, view.round.mode
    when = f"<t:{round(round_.deadline)}:R>" if round_.deadline else "when the host says"
    if round_.state is not State.OPEN:
        state = _ENDINGS[round_.state]
    elif mode.private and mode.head_to_head:
        state = f"The model has made its guess. Yours is due {when}."
    elif mode.private:
        state = "Only you see this, and it stays off the boards."
    elif mode.head_to_head:
        state = f"Locks {when}, or once you have both guessed."
    else:
        state = f"Locks {when}. The model has made its guess."
    is_counted = round_.state not in (State.CANCELLED, State.VOID) and not mode.private
    if is_counted and (not mode.head_to_head or (view.guesses and round_.state is State.OPEN)):
        state += f" **{core_words.counted(view.guesses, 'guess')}**"
    return state


def _written(game: Game) -> list[tuple[str, str]]:
    """Each move with its number, and without."""
    return [(move_label(board, san := board.san(move)), san) for board, move in game.replay()]


def _band(low: int, high: int) -> str:
    if low == LOWEST_RATING:
        return f"under {high}"
    return f"over {low}" if high == HIGHEST_RATING else f"between {low} and {high}"

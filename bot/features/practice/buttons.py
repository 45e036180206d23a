"""A sitting's buttons: a piece and then its square, or a typed move; and those that start one."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import Any

import chess
import discord

from bot.core.app import App
from bot.discord import components, installs, responding
from bot.discord.components import ActionButton
from bot.discord.context import Interaction
from bot.features.accounts import service as accounts
from bot.features.players.service.progress import Tracked
from bot.features.players.service.surveys import runner
from bot.features.practice.messages import sitting as messages
from bot.features.practice.rules import MOST_IGNORED, Attempt
from bot.features.practice.service import reminders, serving, sittings
from bot.features.practice.service.choosing import judged
from bot.features.practice.service.sittings import Shown
from games.errors import InputError
from games.pgn.typed_move import typed_move
from models.report import Report
from models.review.commentary import SLIPS
from workers.wording.habits import habit_title

TYPED_MOVE = "drill-typed"
# Discord takes five rows of five, and the last row holds the other buttons.
_ROW, _MOST_CHOICES, _LAST_ROW = 5, 20, 4
# The outlined ones for both sides, since a phone draws the black pawn as an emoji.
_FIGURES = dict(zip(chess.PIECE_TYPES, "♙♘♗♖♕♔", strict=True))
Step = Callable[[Shown], Awaitable[Shown]]


class PractiseButton(ActionButton, action="drills"):
    async def press(self, interaction: Interaction) -> None:
        await start(interaction, serving.begin)


class TryAgainButton(ActionButton, action="drill-card", numbers=1):
    async def press(self, interaction: Interaction, card: int) -> None:
        await start(interaction, lambda app, who: serving.begin_with_card(app, who, card, None))


class TryStepButton(ActionButton, action="drill-step", numbers=2):
    async def press(self, interaction: Interaction, card: int, ply: int) -> None:
        await start(interaction, lambda app, who: serving.begin_with_card(app, who, card, ply))


class FindingButton(ActionButton, action="drill-finding", numbers=2):
    async def press(self, interaction: Interaction, answer: int, place: int) -> None:
        key = f"{answer} {place}"
        await start(interaction, lambda app, who: serving.begin_with_finding(app, who, key))


class PieceButton(ActionButton, action="drill-piece", numbers=4):
    """Only the buttons change, so the board is not sent again."""

    async def press(
        self, interaction: Interaction, sitting: int, turn: int, square: int, page: int
    ) -> None:
        await _choose(interaction, sitting, turn, square, page)


class PiecesButton(ActionButton, action="drill-pieces", numbers=2):
    async def press(self, interaction: Interaction, sitting: int, turn: int) -> None:
        await _choose(interaction, sitting, turn, None, 0)


class MoveButton(ActionButton, action="drill-move", numbers=5):
    async def press(self, interaction: Interaction, sitting: int, turn: int, *move: int) -> None:
        start, end, promotion = move
        await _answer(interaction, sitting, turn, chess.Move(start, end, promotion or None))


class TypeButton(ActionButton, action="drill-type", numbers=2):
    async def press(self, interaction: Interaction, sitting: int, turn: int) -> None:
        box: discord.ui.TextInput[Any] = discord.ui.TextInput(
            custom_id="move", placeholder="Nf3, or g1f3", max_length=30
        )
        field = discord.ui.Label[Any](text="Your move", component=box)
        await interaction.response.send_modal(
            components.form("Find a better move", field, TYPED_MOVE, sitting, turn)
        )


class HintButton(ActionButton, action="drill-hint", numbers=2):
    async def press(self, interaction: Interaction, sitting: int, turn: int) -> None:
        await _change(interaction, sitting, turn, Attempt.hinted)


class RetryButton(ActionButton, action="drill-retry", numbers=2):
    async def press(self, interaction: Interaction, sitting: int, turn: int) -> None:
        await _change(interaction, sitting, turn, lambda tried: replace(tried, wrong=None))


class ShowButton(ActionButton, action="drill-show", numbers=2):
    async def press(self, interaction: Interaction, sitting: int, turn: int) -> None:
        await _change(interaction, sitting, turn, Attempt.given_up)


class NextButton(ActionButton, action="drill-next", numbers=2):
    async def press(self, interaction: Interaction, sitting: int, turn: int) -> None:
        app, member = interaction.client.app, interaction.user.id
        await _step(interaction, sitting, turn, lambda seen: serving.go_on(app, seen, member))


class ReminderButton(ActionButton, action="drill-reminder", numbers=1):
    async def press(self, interaction: Interaction, on: int) -> None:
        await responding.defer(interaction, ephemeral=True, thinking=True)
        said = await switch_reminder(interaction.client.app, interaction.user, on=bool(on))
        await responding.fill(interaction, content=said)


BUTTONS = (
    PractiseButton, TryAgainButton, TryStepButton, FindingButton, PieceButton, PiecesButton,
    MoveButton, TypeButton, HintButton, RetryButton, ShowButton, NextButton, ReminderButton,
)  # fmt: skip


def under_card(card: int, report: Report) -> list[ActionButton]:
    judged_moves = report.accuracy.judgments if report.accuracy else ()
    has_one = any(each in ("mistake", "blunder") for each in judged_moves)
    return [TryAgainButton("Try again", card)] if has_one else []


def under_step(card: int, report: Report, ply: int) -> list[ActionButton]:
    note = report.commentary.moves[ply] if report.commentary else None
    is_slip = note and note.label in SLIPS and note.label != "miss" and note.better
    return [TryStepButton("Try again", card, ply, row=3)] if is_slip else []


async def under_progress(app: App, answer: int, tracked: Tracked) -> list[ActionButton]:
    return [
        FindingButton(f"Drill: {habit_title(each.habit).lower()}", answer, place, primary=True)
        for place, each in enumerate(tracked.advice.work_on)
        if await serving.keep_finding(app, f"{answer} {place}", tracked, each)
    ]


async def start(interaction: Interaction, begin: Callable[[App, int], Awaitable[Shown]]) -> None:
    """In the bot's own direct messages the reply is an ordinary one, which does not vanish."""
    app, member = interaction.client.app, interaction.user.id
    is_hidden = not installs.is_with_the_bot_alone(interaction)
    await responding.defer(interaction, ephemeral=is_hidden, thinking=True)
    with app.admission.admit(member, interaction.guild_id):
        await _show(interaction, await begin(app, member))


async def take_typed_move(interaction: Interaction, sitting: int, turn: int) -> None:
    app = interaction.client.app
    seen = await app.run(sittings.shown, sitting, interaction.user.id, app.clock())
    move = chess.Move.null()
    if seen.sitting.turn == turn:
        move = typed_move(_board(seen), components.typed_text(interaction))
    await _answer(interaction, sitting, turn, move)


async def switch_reminder(app: App, user: discord.abc.User, *, on: bool) -> str:
    """Reminders come by direct message, so one is tried at once."""
    if on and isinstance(user, discord.abc.Messageable):
        try:
            await user.send(
                "I will remind you here after a day without practice, if drills are waiting.",
                view=components.view(ReminderButton("Stop reminders", 0)),
            )
        except discord.Forbidden:
            raise InputError(
                "I cannot message you directly, so I cannot remind you. Allow direct messages "
                "from a server that we share, and try again."
            ) from None
    await app.run(reminders.switch, user.id, app.clock(), on=on)
    if on:
        return f"Reminders are on. They stop by themselves if {MOST_IGNORED} in a row go unused."
    return "Reminders are off."


async def message_parts(
    app: App, shown: Shown, member: int
) -> tuple[str, list[discord.File], discord.ui.View]:
    is_linked = bool(await app.run(accounts.linked, member))
    drawn, files = messages.picture(shown), []
    if drawn:
        image = await app.pictures.draw_here(drawn)
        files.append(components.picture(image, "drill.png", messages.alt_text(drawn)))
    return messages.text(shown, is_linked=is_linked), files, components.view(*_buttons(shown))


async def _show(interaction: Interaction, shown: Shown) -> None:
    text, files, view = await message_parts(interaction.client.app, shown, interaction.user.id)
    await responding.fill(interaction, content=text, attachments=files, view=view)


async def _step(interaction: Interaction, sitting: int, turn: int, step: Step) -> None:
    """A stale or doubled press changes nothing, and shows how the sitting stands."""
    app, member = interaction.client.app, interaction.user.id
    await responding.defer(interaction)
    with app.admission.admit(member, interaction.guild_id):
        seen = await app.run(sittings.shown, sitting, member, app.clock())
        if seen.kept and await app.is_secret(seen.kept.game, member):
            raise InputError("That game is in a round just now. Come back when it is revealed.")
        await _show(interaction, await step(seen) if seen.sitting.turn == turn else seen)


async def _change(
    interaction: Interaction, sitting: int, turn: int, change: Callable[[Attempt], Attempt]
) -> None:
    app, member = interaction.client.app, interaction.user.id

    async def step(seen: Shown) -> Shown:
        assert seen.sitting.attempt
        tried = change(seen.sitting.attempt)
        return await app.run(sittings.attempt, seen, member, tried, app.clock())

    await _step(interaction, sitting, turn, step)


async def _answer(interaction: Interaction, sitting: int, turn: int, move: chess.Move) -> None:
    app, member = interaction.client.app, interaction.user.id

    async def step(seen: Shown) -> Shown:
        assert seen.sitting.attempt and seen.kept
        run = runner(app.jobs, member)
        tried = await judged(seen.sitting.attempt, seen.kept.drill, move.uci(), run)
        return await app.run(sittings.attempt, seen, member, tried, app.clock())

    await _step(interaction, sitting, turn, step)


async def _choose(
    interaction: Interaction, sitting: int, turn: int, square: chess.Square | None, page: int
) -> None:
    app = interaction.client.app
    seen = await app.run(sittings.shown, sitting, interaction.user.id, app.clock())
    if seen.sitting.turn != turn:
        await responding.defer(interaction)
        await _show(interaction, seen)
        return
    buttons = _buttons(seen) if square is None else _squares(seen, square, page)
    await responding.update(interaction, view=components.view(*buttons))


def _buttons(shown: Shown) -> Sequence[ActionButton]:
    sitting, at = shown.sitting, (shown.id, shown.sitting.turn)
    if sitting.is_asking:
        return _pieces(shown)
    if sitting.attempt and sitting.attempt.wrong:
        return [RetryButton("Try again", *at, primary=True), ShowButton("Show answer", *at)]
    if not sitting.is_over:
        return [NextButton("Next ▶", *at, primary=True)]
    buttons: list[ActionButton] = []
    if sitting.results and (shown.deck.due or shown.deck.new):
        buttons.append(PractiseButton("Practise more", primary=True))
    if sitting.results or shown.deck.soonest:
        is_on = shown.practiser.remind_at is not None
        buttons.append(ReminderButton("Stop reminders" if is_on else "Remind me", int(not is_on)))
    return buttons


def _pieces(shown: Shown) -> list[ActionButton]:
    board, at = _board(shown), (shown.id, shown.sitting.turn)
    pieces = {
        move.from_square: board.piece_type_at(move.from_square) or chess.PAWN
        for move in board.legal_moves
    }
    order = sorted(pieces, key=lambda square: (-pieces[square], chess.square_name(square)))
    choices = [
        PieceButton(
            f"{_FIGURES[pieces[square]]} {chess.square_name(square)}",
            *(*at, square, 0),
            primary=True,
            row=place // _ROW,
        )
        for place, square in enumerate(order[:_MOST_CHOICES])
    ]
    has_hints = bool(shown.sitting.attempt and shown.sitting.attempt.hints < 2)
    return [
        *choices,
        HintButton("Hint", *at, disabled=not has_hints, row=_LAST_ROW),
        TypeButton("Type it", *at, row=_LAST_ROW),
        ShowButton("Show answer", *at, row=_LAST_ROW),
    ]


def _squares(shown: Shown, square: chess.Square, page: int) -> list[ActionButton]:
    """The labels leave out + and #, which would give answers away."""
    board, at = _board(shown), (shown.id, shown.sitting.turn)
    own = board.generate_legal_moves(from_mask=chess.BB_SQUARES[square])
    moves = sorted(own, key=lambda move: (move.uci()[:4], -(move.promotion or 0)))
    buttons: list[ActionButton] = [
        MoveButton(
            board.san(move).rstrip("+#"),
            *(*at, square, move.to_square, move.promotion or 0),
            primary=True,
            row=place // _ROW,
        )
        for place, move in enumerate(moves[page * _MOST_CHOICES :][:_MOST_CHOICES])
    ]
    buttons.append(PiecesButton("◀ Another piece", *at, row=_LAST_ROW))
    if len(moves) > _MOST_CHOICES:
        buttons.append(PieceButton("More squares", *at, square, 1 - page, row=_LAST_ROW))
    return buttons


def _board(shown: Shown) -> chess.Board:
    assert shown.kept and shown.sitting.attempt
    return messages.board_of(shown.kept.drill, shown.sitting.attempt)

"""What a round's messages say. Only `reveal_message` is ever given an answer to tell."""

from typing import Any

import discord

from bot import wording
from bot.discord.answering import alt_text
from bot.discord.components import button, picture, view
from bot.discord.text import clip, escape
from bot.rounds.points import points
from bot.rounds.records import DISCORD_MEDIAN, Round
from bot.rounds.results import Result
from games.game import move_label
from models.rating.ratings import HIGHEST_RATING, LOWEST_RATING
from workers.drawing.card import draw_card
from workers.drawing.replay import draw_position, draw_replay
from workers.drawing.reveal import Placing, Reveal, draw_reveal
from workers.report import Report

Message = dict[str, Any]
_CLOSEST = 5
_WINNERS_NAMED = 12
_MOVES_AROUND = 60
_ENDINGS = {
    "locked": "Guesses are locked.",
    "revealed": "This round is over.",
    "cancelled": "This round was cancelled. Nothing was scored.",
    "void": "A host voided this round. Its points were taken back.",
}


def title(round_: Round) -> str:
    if round_.kind == "practice":
        return "Practice"
    name = (
        f"Daily game of {round_.day}, round #{round_.id}" if round_.day else f"Round #{round_.id}"
    )
    total = round_.options.rounds
    return f"{name}, game {round_.position} of {total}" if total > 1 else name


def status(round_: Round, report: Report, guesses: int) -> str:
    game = report.game
    facts = [
        wording.setting(report),
        wording.counted((len(game.moves) + 1) // 2, "move"),
        wording.outcome(game),
    ]
    if band := round_.options.band:
        low, high = band
        facts.append(
            f"under {high}"
            if low == LOWEST_RATING
            else f"over {low}"
            if high == HIGHEST_RATING
            else f"between {low} and {high}"
        )
        facts.append("off the leaderboards")
    if round_.state != "open":
        state = _ENDINGS[round_.state]
    elif round_.kind == "practice":
        state = "Only you see this, and it stays off the boards."
    else:
        lock = (
            f"Locks <t:{round(round_.deadline)}:R>."
            if round_.deadline
            else "Locks when the host says."
        )
        state = f"{lock} The model has made its guess."
    if round_.kind != "practice" and round_.state in ("open", "locked", "revealed"):
        state += f" **{wording.counted(guesses, 'guess')}**"
    return f"**{title(round_)}: what is these players' mean rating?**\n{' · '.join(facts)}\n{state}"


def buttons(round_: Round) -> discord.ui.View:
    return view(
        button("Guess", "guess", round_.id, primary=True, disabled=round_.state != "open"),
        button("Step through", "browse", round_.id),
    )


def replay_file(round_: Round, report: Report) -> discord.File:
    alt = (
        f"An anonymous game of {(len(report.game.moves) + 1) // 2} moves. Step through lists them."
    )
    return picture(draw_replay(report.game), f"round-{round_.id}.gif", alt)


def step_message(
    round_: Round, report: Report, ply: int, flipped: int
) -> tuple[Message, discord.File]:
    game = report.game
    last = len(game.moves)
    ply = min(ply, last)
    words, label = [], "Start"
    for index, (board, move) in enumerate(game.replay()):
        san = board.san(move)
        word = move_label(board, san) if board.turn else san
        if index == ply - 1:
            label, word = move_label(board, san), f"**[{word}]**"
        words.append(word)
    first = max(0, ply - _MOVES_AROUND) // 2 * 2
    shown = ["…"] * (first > 0) + words[first : first + 2 * _MOVES_AROUND]
    shown += ["…"] * (first + 2 * _MOVES_AROUND < last)
    targets = {"Start": 0, "◀": ply - 1, "▶": ply + 1, "+5 moves": ply + 10, "End": last}
    steps = [
        # The slot keeps ids distinct where two buttons lead to the same ply.
        button(name, "step", round_.id, to, flipped, slot, disabled=to == ply)
        for slot, (name, target) in enumerate(targets.items())
        for to in [min(max(target, 0), last)]
    ]
    controls = view(
        *steps,
        button("Flip", "step", round_.id, ply, 1 - flipped, len(steps), row=1),
        button("Guess", "guess", round_.id, primary=True, disabled=round_.state != "open", row=1),
    )
    image = draw_position(game, ply, label, flipped=bool(flipped))
    file = picture(image, "position.png", f"{label}. Position: {game.board(ply).board_fen()}")
    return {"content": clip(f"Moves: {' '.join(shown)}"), "view": controls}, file


def reveal_message(result: Result, lichess_url: str) -> Message:
    round_, report = result.round, result.report
    ranked = result.closest("discord")
    median = result.single("median", DISCORD_MEDIAN)
    lines = [
        f"**{title(round_)}: the mean rating was {round_.answer}** ({wording.setting(report)})",
        f"The model said {round_.model}, off by {result.miss(round_.model)}."
        + (
            f" The crowd's median was {median}, off by {result.miss(median)}."
            if median and len(ranked) > 1
            else ""
        ),
    ]
    alt = " ".join(lines).replace("**", "")
    lines += [
        f"{place}. {escape(each.name)}: {each.guess}, {wording.counted(each.points or 0, 'point')}"
        for place, each in enumerate(ranked[:_CLOSEST], 1)
    ]
    lines += [_winners(result), *_series(result)]
    if real := wording.real_ratings(report):
        lines.append(f"Real ratings: {real}")
    if report.game.lichess_id:
        lines.insert(1, f"<{lichess_url}/{report.game.lichess_id}>")
    elif report.game.chesscom_path:
        lines.insert(1, f"<https://www.chess.com/game/{report.game.chesscom_path}>")
    placings = [
        Placing(each.name, each.guess, points(each.guess - round_.answer))
        for each in ranked[:_CLOSEST]
    ]
    guesses = [each.guess for each in ranked]
    plot = draw_reveal(
        Reveal(
            title(round_),
            report.scale_label,
            round_.answer,
            round_.model,
            median,
            guesses,
            placings,
        )
    )
    message: Message = {
        "content": clip("\n".join(lines)),
        "files": [
            picture(plot, reveal_name(round_), alt),
            picture(draw_card(report), "guesselo.png", alt_text(report)),
        ],
    }
    if round_.kind == "daily":
        message["view"] = view(button("My share line", "share", round_.id))
    elif round_.kind == "practice":
        message["view"] = view(button("Another", "practice", primary=True))
    return message


def reveal_name(round_: Round) -> str:
    return f"reveal-{round_.id}.png"


def _winners(result: Result) -> str:
    winners = result.beat_the_model("discord")
    if not winners:
        return "Nobody beat the model." if result.closest("discord") else "Nobody guessed."
    names = ", ".join(escape(each.name) for each in winners[:_WINNERS_NAMED])
    more = len(winners) - _WINNERS_NAMED
    return f"Beat the model: {names}" + (f" and {more} more" if more > 0 else "")


def _series(result: Result) -> list[str]:
    round_ = result.round
    is_last = round_.position >= round_.options.rounds
    totals = ", ".join(f"{escape(row.name)} {row.points}" for row in result.series)
    lines = [f"**{'Final score' if is_last else 'Score so far'}:** {totals}"] if totals else []
    return lines if is_last or round_.kind == "show" else [*lines, "The next game follows shortly."]

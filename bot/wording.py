"""A report in words, for a terminal or a chat."""

import unicodedata
from collections.abc import Callable

import chess

from bot.service.profiles import Sample
from games.game import SITE_NAMES, Game
from models.accuracy.lichess import SideAccuracy
from models.rating.ratings import Estimate
from workers.jobs import Profiled
from workers.report import Report

_LONGEST_NAME = 40
_PHASES = ("opening", "middlegame", "endgame")


def printable(text: str) -> str:
    """On one line, without control characters or marks that turn the text around it."""
    return "".join(each for each in " ".join(text.split()) if unicodedata.category(each)[0] != "C")


def ranged(estimate: Estimate) -> str:
    return f"{estimate.guess} ({estimate.low} to {estimate.high})"


def counted(count: int, noun: str) -> str:
    plural = (
        noun[:-1] + "ies" if noun.endswith("y") else noun + ("es" if noun.endswith("s") else "s")
    )
    return f"{count} {noun if count == 1 else plural}"


def summary(report: Report, quote: Callable[[str], str] = printable) -> list[str]:
    """The key figures, without the real ratings. `quote` makes a player's name safe."""
    lines = []
    if ratings := report.ratings:
        average = ratings.average
        lines.append(
            f"Guessed rating: {average.guess} {report.scale_label} "
            f"(80% range {average.low} to {average.high})"
        )
    for color in (chess.WHITE, chess.BLACK):
        name = report.game.player(color).name
        who = chess.COLOR_NAMES[color].title() + (
            f", {quote(name[:_LONGEST_NAME])}" if name else ""
        )
        figures = [ranged(ratings.side(color))] if ratings else []
        if report.accuracy:
            figures.append(_accuracy(report.accuracy.side(color)))
        if figures:
            lines.append(f"{who}: {', '.join(figures)}")
    return [*lines, *report.notes]


def by_phase(report: Report) -> str | None:
    if not report.accuracy:
        return None
    sides = zip(
        _PHASES, report.accuracy.white.by_phase, report.accuracy.black.by_phase, strict=True
    )
    parts = [
        f"{name} {white}/{black}" for name, white, black in sides if None not in (white, black)
    ]
    return f"Accuracy by phase (White/Black): {', '.join(parts)}" if len(parts) > 1 else None


def real_ratings(report: Report) -> str | None:
    """The listed ratings, and how far off the model was."""
    parts = []
    for color in (chess.WHITE, chess.BLACK):
        player, actual = report.game.player(color), report.actual(color)
        if actual is None:
            continue
        details = ["provisional"] if player.provisional else []
        if report.is_converted:
            details.append(f"about {actual} on this scale")
        if report.ratings:
            miss = report.ratings.side(color).guess - actual
            details.append(
                f"guess {abs(miss)} too {'high' if miss > 0 else 'low'}" if miss else "spot on"
            )
        detail = f" ({', '.join(details)})" if details else ""
        parts.append(f"{chess.COLOR_NAMES[color].title()} {player.rating}{detail}")
    return ", ".join(parts) or None


def profile(sample: Sample, result: Profiled, quote: Callable[[str], str] = printable) -> list[str]:
    rating = result.rating
    games = counted(len(sample.games), f"{sample.speed} game" if sample.speed else "game")
    lines = [
        f"{quote(sample.name)}: about {rating.guess} on the {SITE_NAMES[result.scale]} scale "
        f"(80% range {rating.low} to {rating.high}), from the moves of the last {games}."
    ]
    if result.actual:
        inside = rating.low <= result.actual <= rating.high
        lines.append(
            f"Listed rating: {result.actual}, "
            + (
                "inside that range."
                if inside
                else "outside that range, as it is for one player in five."
            )
        )
    if sample.speed in ("ultrabullet", "classical", "correspondence"):
        lines.append(f"The model has met few or no {sample.speed} games, so trust it less.")
    return lines


def _accuracy(side: SideAccuracy) -> str:
    slips = (
        (side.inaccuracies, "inaccuracy"),
        (side.mistakes, "mistake"),
        (side.blunders, "blunder"),
    )
    return f"accuracy {side.accuracy}%, " + ", ".join(counted(*each) for each in slips)


def setting(report: Report) -> str:
    """What guessers may know: the scale and the time control."""
    game = report.game
    parts = [f"{report.scale_label} scale", game.time_control]
    if report.is_converted and game.site:
        parts.append(f"played on {SITE_NAMES[game.site]}")
    return " · ".join(str(part) for part in parts if part)


def outcome(game: Game) -> str:
    if game.result == "1/2-1/2":
        return "Drawn"
    how = " on time" if game.ending == "time" else " by checkmate" if game.ends_in_mate() else ""
    return f"{'White' if game.result == '1-0' else 'Black'} won{how}"

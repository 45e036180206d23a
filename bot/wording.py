"""A report in words, for a terminal or a chat."""

import unicodedata
from collections.abc import Callable

import chess

from bot.service.profiles import Sample
from games.game import SITE_NAMES, Game
from models.accuracy.lichess import SideAccuracy
from models.accuracy.percentiles import shown
from models.accuracy.review import Review
from models.odds import SPEEDS, Forecast
from models.rating.ratings import Estimate
from workers.jobs import Profiled
from workers.report import Report

_LONGEST_NAME = 40
_WIDEST_USUAL_GAP = 600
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
        figures = [ranged(ratings.side(color))] if ratings else []
        figures += filter(None, [among_peers(report.review(color))])
        if report.accuracy:
            figures.append(_accuracy(report.accuracy.side(color)))
        if figures:
            lines.append(f"{who(report.game, color, quote)}: {', '.join(figures)}")
    return [*lines, *report.notes]


def who(game: Game, color: chess.Color, quote: Callable[[str], str]) -> str:
    name = game.player(color).name
    return chess.COLOR_NAMES[color].title() + (f", {quote(name[:_LONGEST_NAME])}" if name else "")


def among_peers(review: Review | None, hide: Callable[[str], str] | None = None) -> str | None:
    """Names the peers' rating only through `hide`, since it gives the real one away."""
    if not review or not review.peers or review.peer_percentile is None:
        return None
    peers, share = review.peers, f"more accurate than {shown(review.peer_percentile)}% of"
    games = "games" if peers.speed == "any" else f"{peers.speed} games"
    if hide is None:
        return f"{share} {games} at their level"
    rating = str(50 * round(peers.rating / 50))
    return f"{share} {hide(rating) if peers.is_listed else rating}-rated {games}"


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


def forecast(forecast: Forecast, quote: Callable[[str], str] = printable) -> list[str]:
    white, draw, black = forecast.odds.percents()
    lines = [f"White wins {white}%, draw {draw}%, Black wins {black}% (Lichess {forecast.speed})"]
    for color, side in (("White", forecast.white), ("Black", forecast.black)):
        line = f"{color}, {quote(side.name)}" if side.name else color
        line += f": rated {side.rating}" + (" (provisional, so unsure)" * side.provisional)
        if (form := side.form) and form.games:
            line += (
                f"; won {form.wins / form.games:.0%} and drew {form.draws / form.games:.0%} of "
                f"{counted(form.games, 'recent game')} as {color}"
            )
        elif form:
            line += f"; no recent games as {color}"
        lines.append(line)
    if forecast.speed not in SPEEDS:
        lines.append(f"The odds were fitted on few or no {forecast.speed} games: trust them less.")
    if abs(forecast.white.rating - forecast.black.rating) > _WIDEST_USUAL_GAP:
        lines.append("Few games are played across so wide a gap, so the odds are rough.")
    return lines


def _accuracy(side: SideAccuracy) -> str:
    slips = (
        (side.inaccuracies, "inaccuracy"),
        (side.mistakes, "mistake"),
        (side.blunders, "blunder"),
    )
    return f"Lichess accuracy {side.accuracy}%, " + ", ".join(counted(*each) for each in slips)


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

"""A report in words, for a terminal or a chat."""

import re
import unicodedata
from collections.abc import Callable

import chess

from bot.service.profiles import Sample
from games.game import SITE_NAMES, Game
from models.accuracy.lichess import SideAccuracy
from models.accuracy.percentiles import against_usual
from models.accuracy.review import Review
from models.odds import SPEEDS, Forecast
from models.rating.ratings import Estimate
from models.rating.scales import FIDE_FLOOR, SCALE_NAMES, Scale, listed_scale, on_todays_scale
from workers.jobs import Profiled
from workers.report import FLOOR_NOTE, Report

_LONGEST_NAME = 40
_WIDEST_USUAL_GAP = 600
_PHASES = ("opening", "middlegame", "endgame")


def printable(text: str) -> str:
    """On one line, without control characters or marks that turn the text around it."""
    return "".join(each for each in " ".join(text.split()) if unicodedata.category(each)[0] != "C")


def ranged(estimate: Estimate) -> str:
    return f"{estimate.guess} ({estimate.low} to {estimate.high})"


def counted(count: int, noun: str) -> str:
    if count == 1:
        return f"1 {noun}"
    if re.search("[^aeiou]y$", noun):
        return f"{count} {noun[:-1]}ies"
    return f"{count} {noun}{'es' if noun.endswith('s') else 's'}"


def off_by(points: int) -> str:
    """For a guess less the truth."""
    return f"{abs(points)} too {'high' if points > 0 else 'low'}" if points else "spot on"


def ordinal(number: int) -> str:
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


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
        figures = list(filter(None, [played_like(report, color)]))
        if ratings:
            figures.append(f"guessed {ranged(ratings.side(color))}")
        if report.accuracy:
            figures.append(faults(report.accuracy.side(color)))
        if figures:
            lines.append(f"{who(report.game, color, quote)}: {', '.join(figures)}")
    if report.is_too_short:
        lines.append("So short a game shows too little to say what each side played like.")
    return [*lines, *report.all_notes]


def played_like(report: Report, color: chess.Color) -> str | None:
    if report.played_like is None:
        return None
    return f"played {'roughly ' * report.played_like.is_rough}like {report.played(color)}"


def turning_point(report: Report) -> str | None:
    commentary = report.commentary
    moment = commentary.moment_at(commentary.turning_point) if commentary else None
    return f"Turning point: {moment.text}" if moment else None


def who(game: Game, color: chess.Color, quote: Callable[[str], str]) -> str:
    name = game.player(color).name
    return chess.COLOR_NAMES[color].title() + (f", {quote(name[:_LONGEST_NAME])}" if name else "")


def among_peers(review: Review | None, hide: Callable[[str], str]) -> str | None:
    """Names the peers' rating only through `hide`, since it gives the real one away."""
    if not review or not review.peers or review.peer_percentile is None:
        return None
    peers, rating = review.peers, str(50 * round(review.peers.rating / 50))
    player = f"a {hide(rating) if peers.is_listed else rating}-rated player"
    games = "game" if peers.speed == "any" else f"{peers.speed} game"
    return f"{against_usual(review.peer_percentile)} for a {games} by {player}"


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


def real_ratings(report: Report, *, with_misses: bool = True) -> str | None:
    """The listed ratings, and how far off the model was."""
    parts = []
    for color in (chess.WHITE, chess.BLACK):
        player, actual = report.game.player(color), report.actual(color)
        if actual is None:
            continue
        details = ["provisional"] if player.provisional else []
        if report.is_converted:
            details.append(f"about {actual} on this scale")
        elif actual != player.rating:
            details.append(f"{actual} in today's terms")
        if report.ratings and with_misses:
            miss = report.ratings.side(color).guess - actual
            details.append("guess " * bool(miss) + off_by(miss))
        detail = f" ({', '.join(details)})" if details else ""
        parts.append(f"{chess.COLOR_NAMES[color].title()} {player.rating}{detail}")
    return ", ".join(parts) or None


def whose_games(sample: Sample) -> str:
    games = counted(len(sample.games), f"{sample.speed} game" if sample.speed else "game")
    return f"their last {games}" + (f" on {SITE_NAMES[sample.site]}" if sample.site else "")


def listed_rating(sample: Sample, scale: Scale, rating: int) -> str:
    newest, had_white = sample.games[0]
    listed = newest.player(had_white).rating or rating
    is_converted = (
        listed_scale(newest) not in (None, scale) or on_todays_scale(listed, newest) != listed
    )
    return (
        f"Listed rating: about {rating} on this scale"
        if is_converted
        else f"Listed rating: {rating}"
    )


def profile(sample: Sample, result: Profiled, quote: Callable[[str], str] = printable) -> list[str]:
    rating = result.rating
    lines = [
        f"{quote(sample.name)}: about {rating.guess} on the {SCALE_NAMES[result.scale]} scale "
        f"(80% range {rating.low} to {rating.high}), from the moves of {whose_games(sample)}."
    ]
    if result.actual:
        inside = rating.low <= result.actual <= rating.high
        lines.append(
            f"{listed_rating(sample, result.scale, result.actual)}, "
            + (
                "inside that range."
                if inside
                else "outside that range, as it is for one player in five."
            )
        )
    if result.scale == "fide" and rating.low <= FIDE_FLOOR:
        lines.append(FLOOR_NOTE)
    if sample.site and sample.speed in ("ultrabullet", "classical", "correspondence"):
        lines.append(f"The model has met few or no {sample.speed} games, so trust it less.")
    return lines


def forecast(forecast: Forecast, quote: Callable[[str], str] = printable) -> list[str]:
    white, draw, black = forecast.odds.percents()
    lines = [f"White wins {white}%, draw {draw}%, Black wins {black}% ({forecast.setting})"]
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
    if forecast.white.site != forecast.black.site:
        lines.append("Ratings convert only loosely between the sites, so the odds are rough.")
    elif abs(forecast.white.rating - forecast.black.rating) > _WIDEST_USUAL_GAP:
        lines.append("Few games are played across so wide a gap, so the odds are rough.")
    return lines


def faults(side: SideAccuracy) -> str:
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

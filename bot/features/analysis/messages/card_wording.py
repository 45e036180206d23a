"""A report in words, for a terminal or a chat."""

from collections.abc import Callable

import chess

from bot.core.words import counted, off_by, printable
from games.game import SITE_NAMES, Game
from models.accuracy.lichess import SideAccuracy
from models.accuracy.review import Review
from models.rating.ratings import Estimate
from models.report import Report
from workers.wording.notes import notes_text
from workers.wording.review import move_text

_LONGEST_NAME = 40
_PHASES = ("opening", "middlegame", "endgame")


def ranged(estimate: Estimate) -> str:
    return f"{estimate.guess} ({estimate.low} to {estimate.high})"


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
    if hidden := [color for color in chess.COLORS if report.shows_too_little(color)]:
        side = "either side" if len(hidden) > 1 else chess.COLOR_NAMES[hidden[0]].title()
        lines.append(f"This game shows too little to say what {side} played like.")
    return [*lines, *notes_text(report)]


def played_like(report: Report, color: chess.Color) -> str | None:
    if report.played_like is None or report.played(color) is None:
        return None
    return f"played {'roughly ' * report.played_like.is_rough}like {report.played(color)}"


def turning_point(report: Report) -> str | None:
    ply = report.commentary.turning_point if report.commentary else None
    return None if ply is None else f"Turning point: {move_text(report, ply)}"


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
    return f"{_against_usual(review.peer_percentile)} for a {games} by {player}"


def _against_usual(percentile: float) -> str:
    """A percentile among peers, in words that need no explaining."""
    way = "above" if percentile > 50 else "below"
    distance = abs(percentile - 50)
    return "about average" if distance < 20 else f"{'far ' * (distance >= 40)}{way} average"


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

"""A player's profile in words, for a terminal or a chat."""

from collections.abc import Callable

from bot.core.words import counted, printable
from bot.features.players.service.profiles import Sample
from games.game import SITE_NAMES
from models.scales import FIDE_FLOOR, SCALE_NAMES, Scale, listed_scale, on_todays_scale
from workers.jobs import Profiled
from workers.wording.notes import FLOOR_NOTE


def whose_games(sample: Sample) -> str:
    kind = f"{sample.speed} game" if sample.speed else "game"
    games = counted(len(sample.games), kind) if len(sample.games) > 1 else kind
    return f"their last {games}" + (f" on {SITE_NAMES[sample.site]}" if sample.site else "")


def listed_rating(sample: Sample, scale: Scale, rating: int) -> str:
    newest, listed = sample.games[0][0], sample.listed or rating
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
        listed = listed_rating(sample, result.scale, result.actual)
        lines.append(f"{listed}, {_beside_the_range(result, result.actual)}.")
    if result.scale == "fide" and rating.guess <= FIDE_FLOOR:
        lines.append(FLOOR_NOTE)
    if sample.left_out:
        others = counted(sample.left_out, "game")
        lines.append(f"Left out: {others} of another speed or site. Name one to see those.")
    if sample.site and sample.speed in ("ultrabullet", "classical", "correspondence"):
        lines.append(f"The model has met few or no {sample.speed} games, so trust it less.")
    return lines


def _beside_the_range(result: Profiled, listed: int) -> str:
    if result.scale == "fide" and listed < FIDE_FLOOR:
        return "below where that scale starts today"
    if result.rating.low <= listed <= result.rating.high:
        return "inside that range"
    return "outside that range, as it is for one player in five"

"""A player's profile in words, for a terminal or a chat."""

from collections.abc import Callable

from bot.core.words import counted, printable
from bot.features.players.service.profiles import Sample
from games.game import SITE_NAMES
from models.scales import FIDE_FLOOR, SCALE_NAMES, Scale, listed_scale, on_todays_scale
from workers.jobs import Profiled
from workers.wording.notes import FLOOR_NOTE


def whose_games(sample: Sample) -> str:
    games = counted(len(sample.games), f"{sample.speed} game" if sample.speed else "game")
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

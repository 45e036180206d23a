"""Where a round's pictures are drawn, which depends on how many such rounds run at once."""

from bot.core.pictures import Pictures
from bot.features.rounds.rules.pace import milliseconds_a_ply
from bot.features.rounds.rules.round import Round
from models.report import Report
from workers.pictures import CardPicture, Picture, ReplayPicture

# Head-to-head rounds take turns at the workers as one member.
_HEAD_TO_HEAD_DRAWING = -4


async def replay(drawer: Pictures, round_: Round, report: Report) -> bytes:
    pace = milliseconds_a_ply(len(report.game.moves), round_.seconds)
    picture = ReplayPicture(report.game, pace)
    if round_.mode.bulk:
        return await drawer.draw_shared(("replay", round_.game, pace), picture)
    return await draw(drawer, round_, picture)


async def card(drawer: Pictures, round_: Round, report: Report) -> bytes:
    """A whole server may ask for it, so it is drawn once."""
    return await drawer.draw_shared(("card", round_.game, round_.scale), CardPicture(report))


async def draw(drawer: Pictures, round_: Round, picture: Picture) -> bytes:
    if round_.mode.private:
        return await drawer.draw_here(picture)
    if round_.mode.head_to_head:
        return await drawer.draw_in_bulk(picture, _HEAD_TO_HEAD_DRAWING)
    if round_.mode.bulk:
        return await drawer.draw_in_bulk(picture)
    return await drawer.draw_at_once(picture)

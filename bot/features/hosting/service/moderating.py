"""What hosts do to a server's rounds and members."""

from bot.core.storage.database import Connection
from bot.features.rounds.rules.guesses import Guess
from bot.features.rounds.rules.round import Round
from bot.features.rounds.service import rounds
from bot.features.rounds.store import guesses
from bot.features.rounds.store import rounds as stored_rounds
from bot.features.seasons.service import seasons
from bot.features.servers import store as guilds

_ROUNDS_A_PAGE = 20


def history_page(db: Connection, guild: int, after_round: int) -> list[tuple[Round, list[Guess]]]:
    """The next few revealed rounds, with their members' guesses."""
    return [
        (each, [made for made in guesses.in_round(db, each.id) if made.kind == "discord"])
        for each in stored_rounds.revealed_after(db, guild, after_round, _ROUNDS_A_PAGE)
    ]


def set_barred(db: Connection, guild: int, member: int, *, barred: bool) -> None:
    guilds.set_flag(db, guild, "barred", member, on=barred)
    seasons.review_crown(db, guild)


def void_round(db: Connection, guild: int, round_id: int, now: float) -> None:
    rounds.void(db, guild, round_id, now)
    seasons.review_crown(db, guild)

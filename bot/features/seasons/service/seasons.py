"""Seasons: their terms, their closing, their champions and the champion's role."""

from dataclasses import dataclass, replace
from datetime import date, datetime

from bot.core.posts import Lane, Post
from bot.core.storage import outbox
from bot.core.storage.database import Connection
from bot.features.pool.store import exposure
from bot.features.rounds.rules.guesses import Standing
from bot.features.rounds.rules.periods import season_period
from bot.features.rounds.store import standings
from bot.features.seasons.rules.seasons import CROWN, SEASON_END, Season, Terms
from bot.features.seasons.store import seasons
from bot.features.seasons.store.seasons import Crown, guilds_crowning
from bot.features.servers import store as guilds
from bot.features.servers.rules.settings import GuildSettings
from games.errors import InputError

PODIUM = 3


@dataclass(frozen=True)
class Summary:
    """`podium` holds members only. The model has its `rank` on the whole board."""

    season: Season
    is_over: bool
    podium: list[Standing]
    players: int
    model: Standing | None
    server: Standing | None


@dataclass(frozen=True)
class Champion:
    season: Season
    standing: Standing


def today_in(db: Connection, guild: int, now: float) -> date:
    return datetime.fromtimestamp(now, guilds.settings_of(db, guild).zone).date()


def set_terms(db: Connection, guild: int, channel: int, terms: Terms, now: float) -> Season:
    """Changes the current season. Whoever sets its end also chooses its closing post's channel."""
    season = seasons.current(db, guild).on(terms, today_in(db, guild, now))
    if terms.last_day or terms.every:
        season = replace(season, channel=channel)
    _schedule(db, season)
    return season


def start_next(
    db: Connection, guild: int, channel: int, terms: Terms, now: float
) -> tuple[Season, bool]:
    """The new season, and whether a closing post will announce it. A length carries over."""
    is_announced = _close(db, replace(seasons.current(db, guild), channel=channel), Lane.LIVE, now)
    return set_terms(db, guild, channel, terms, now), is_announced


def close_due(db: Connection, season_id: int, now: float) -> None:
    season = seasons.by_id(db, season_id)
    assert season
    _close(db, season, Lane.BULK, now)


def reschedule(db: Connection, guild: int, _settings: GuildSettings, _now: float) -> None:
    """After a change of time zone."""
    _schedule(db, seasons.current(db, guild))


def numbered(db: Connection, guild: int, number: int | None) -> Season:
    """With no number, the current one."""
    latest = guilds.season_of(db, guild)
    if number is not None and not 1 <= number <= latest:
        raise InputError(f"There is no season {number}. This server is in season {latest}.")
    return seasons.numbered(db, guild, number or latest)


def least_rounds(db: Connection, guild: int, number: int) -> int:
    return seasons.numbered(db, guild, number).least_rounds


def summary(db: Connection, guild: int, number: int | None) -> Summary:
    season = numbered(db, guild, number)
    ranking = standings.season_ranking(db, guild, season.number)
    period = ranking.period
    return Summary(
        season,
        season.number < guilds.season_of(db, guild),
        standings.best_members(db, ranking, PODIUM),
        standings.count_members(db, guild, period),
        standings.of_the_model(db, ranking),
        standings.of_the_median(db, guild, period),
    )


def closing(db: Connection, season_id: int) -> tuple[Summary, Season]:
    """What a closing post tells: the season, and the one that followed it."""
    season = seasons.by_id(db, season_id)
    if season is None:
        raise InputError("That season no longer exists.")
    following = seasons.numbered(db, season.guild, season.number + 1)
    return summary(db, season.guild, season.number), following


def champions(db: Connection, guild: int, limit: int) -> list[Champion]:
    """The latest first. They are read from the boards, so a bar or a deletion passes a title on."""
    found: list[Champion] = []
    for number in range(guilds.season_of(db, guild) - 1, 0, -1):
        for best in standings.best_members(db, standings.season_ranking(db, guild, number), 1):
            found.append(Champion(seasons.numbered(db, guild, number), best))
        if len(found) == limit:
            break
    return found


def review_crown(db: Connection, guild: int) -> None:
    """Call it when the reigning champion, or their role, may have changed."""
    if guilds.settings_of(db, guild).champion_role or seasons.crowns_in(db, guild):
        # It has no channel, so the server's id keeps it in a line of its own.
        outbox.owe(db, Post(CROWN, guild, guild, guild, Lane.BULK_EDITS), due=0)


def plan_crowning(db: Connection, guild: int) -> tuple[list[Crown], Crown | None]:
    """The roles to take back, and the one to give, which is noted first so that none is lost."""
    role = guilds.settings_of(db, guild).champion_role
    reigning = champions(db, guild, 1)
    due = Crown(reigning[0].standing.member, role) if role and reigning else None
    if due:
        seasons.add_crown(db, guild, due)
    return [each for each in seasons.crowns_in(db, guild) if each != due], due


def note_uncrowned(db: Connection, guild: int, crown: Crown) -> None:
    seasons.delete_crown(db, guild, crown)


def note_still_crowned(db: Connection, guild: int, crown: Crown) -> None:
    """The role could not be taken back. That is tried again, unless its holder was forgotten."""
    if not exposure.is_member(db, guild, crown.member):
        seasons.delete_crown(db, guild, crown)


def _schedule(db: Connection, season: Season) -> None:
    seasons.save(db, season, season.ends(guilds.settings_of(db, season.guild).zone))


def _close(db: Connection, season: Season, lane: Lane, now: float) -> bool:
    """Whether it gets a post. One that nobody played does not."""
    guild, today = season.guild, today_in(db, season.guild, now)
    season_id = seasons.save(db, season.closed(today), ends=None)
    _schedule(db, season.following(today))
    if season.channel and standings.count_members(db, guild, season_period(season.number)):
        outbox.owe(db, Post(SEASON_END, season_id, guild, season.channel, lane), now)
        review_crown(db, guild)
        return True
    return False


def note_forgotten(db: Connection, member: int) -> None:
    """A champion's role is taken back, and the note of it goes then."""
    for guild in guilds_crowning(db, member):
        review_crown(db, guild)

"""The searches for a round's game. Each returns pool entries, with their ratings."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.core.guilds import NO_GUILD
from bot.core.storage.database import Connection
from bot.features.pool.store.exposure import has_seen_sql
from bot.features.pool.store.pool import IS_CHECKED, SCALES
from bot.features.rounds.rules.round import Series
from models.scales import Scale

_SAMPLE = 200
_FEW_IN_A_BAND = 100
_ROUNDS_ON_IT = "SELECT 1 FROM rounds WHERE rounds.fingerprint = pool.fingerprint"
# Its reveal in one place would give it away in the other.
_NOT_IN_PLAY = """NOT EXISTS (SELECT 1 FROM rounds INDEXED BY rounds_in_play
    WHERE rounds.fingerprint = pool.fingerprint AND state IN ('open', 'locked'))"""
_NEVER_REVEALED = """NOT EXISTS (SELECT 1 FROM rounds INDEXED BY revealed_rounds
    WHERE rounds.fingerprint = pool.fingerprint AND state IN ('revealed', 'void'))"""
_NEW_HERE = f"NOT EXISTS ({_ROUNDS_ON_IT} AND rounds.guild = :guild)"
_NOT_QUEUED = """NOT EXISTS (SELECT 1 FROM pool AS twin
    WHERE twin.fingerprint = pool.fingerprint AND twin.place IS NOT NULL)"""
_SHARED = f"guild = 0 AND {_NOT_IN_PLAY} AND {_NOT_QUEUED}"
_FREE_HERE = f"{_SHARED} AND {_NEW_HERE}"
_NO_MEMBER_IN_COMMON = f"""NOT EXISTS ({_ROUNDS_ON_IT} AND rounds.guild IN (
    SELECT there.guild FROM memberships AS here JOIN memberships AS there USING (member)
    WHERE here.guild = :guild))"""


class Found(NamedTuple):
    """`rating` is on Lichess's scale, wherever the game is from."""

    entry: int
    rating: int


@dataclass(frozen=True)
class Shelves:
    """The pool as one series sees it. `blind` are members who must not know the game.

    Only games whose own scale is among the `origins` are found. A band is held against `scale`.
    The bot fetches Chess.com games for those who ask for that site: `usual_only` leaves them out.
    """

    db: Connection
    series: Series
    scale: Scale | None
    blind: frozenset[int]
    origins: tuple[Scale, ...]
    usual_only: bool = False

    def first_submission(self, *, approved_only: bool, checked_only: bool) -> list[Found]:
        condition = f"""guild = :guild AND place IS NOT NULL AND {_NOT_IN_PLAY}
            AND NOT EXISTS ({_ROUNDS_ON_IT} AND rounds.guild = :guild AND state != 'cancelled')"""
        if approved_only:
            condition += " AND (approved OR source != 'submit')"
        if checked_only:
            condition += f" AND {IS_CHECKED}"
        return self._find(condition, "place LIMIT 1")

    def daily_game_ending_at(self, deadline: float | None) -> list[Found]:
        """That other servers are playing, and none has revealed."""
        condition = f"""id IN (SELECT game FROM rounds
                WHERE state = 'open' AND day IS NOT NULL AND deadline = :deadline AND EXISTS (
                    SELECT 1 FROM pool WHERE pool.id = rounds.game AND {self._is_from_an_origin})
                ORDER BY rounds.id DESC LIMIT 3)
            AND {_NEVER_REVEALED} AND {_NEW_HERE}"""
        return self._find(condition, "id LIMIT 1", deadline=deadline)

    def fresh(self) -> list[Found]:
        """They may be thousands and nearly all will do, so only a sample is looked into."""
        sample = f"""(SELECT id AS sampled FROM pool INDEXED BY fresh_games
            WHERE guild = 0 AND used IS NULL AND {self._fits} ORDER BY random() LIMIT {_SAMPLE})"""
        table = f"{sample} CROSS JOIN pool ON id = sampled"
        return self._find(f"{_FREE_HERE} AND {_NEVER_REVEALED}", table=table)

    def played_by_strangers(self) -> list[Found]:
        """In servers that have no known member in common with this one."""
        return self._recent(f"used = 'ranked' AND {_NO_MEMBER_IN_COMMON} AND {_FREE_HERE}")

    def played_elsewhere(self) -> list[Found]:
        return self._recent(f"used IS NOT 'unranked' AND {_FREE_HERE}")

    def spent(self) -> list[Found]:
        """Games that have been played, and so are the least loss to ranked rounds."""
        # A game drawn for a ranked round and cancelled is still secret.
        condition = f"drawn > 0 AND {_SHARED} AND (used = 'unranked' OR NOT {_NEVER_REVEALED})"
        has_onlookers = not self.series.mode.private and self.series.guild != NO_GUILD
        return self._recent(f"{condition} AND {_NEW_HERE}" if has_onlookers else condition)

    @property
    def _is_from_an_origin(self) -> str:
        origins = ", ".join(f"'{each}'" for each in self.origins)
        usual = " AND NOT (scale = 'chesscom' AND source = 'arena')" if self.usual_only else ""
        return f"scale IN ({origins}){usual}"

    @property
    def _fits(self) -> str:
        """The condition that a game is what the series asks for."""
        fits = f"ready = 1 AND {self._is_from_an_origin} AND (:speed IS NULL OR speed = :speed)"
        in_band = f" AND {self._rating} BETWEEN :low AND :high"
        return fits + in_band if self.series.options.band else fits

    @property
    def _rating(self) -> str:
        """The column that a band is held against."""
        return f"{self.scale}_rating" if self.scale in SCALES else "rating"

    def _has_few_in_band(self) -> bool:
        band = self.series.options.band
        query = f"""SELECT 1 FROM pool INDEXED BY shared_by_{self._rating}
            WHERE guild = 0 AND ready = 1 AND {self._rating} BETWEEN ? AND ?
            LIMIT 1 OFFSET {_FEW_IN_A_BAND}"""
        return band is not None and self.db.execute(query, band).fetchone() is None

    def _recent(self, condition: str) -> list[Found]:
        """Played games are many, so the search ends once it has enough of the latest."""
        index = f"shared_by_{self._rating}" if self._has_few_in_band() else "played_games"
        return self._find(condition, f"drawn DESC LIMIT {_SAMPLE}", f"pool INDEXED BY {index}")

    def _find(
        self,
        condition: str,
        order: str = f"random() LIMIT {_SAMPLE}",
        table: str = "pool",
        **extra: object,
    ) -> list[Found]:
        options = self.series.options
        values = {"guild": self.series.guild, "speed": options.speed, **extra}
        conditions = [self._fits, condition]
        if options.band:
            values["low"], values["high"] = options.band
        for index, member in enumerate(self.blind):
            conditions.append(f"NOT {has_seen_sql('pool.fingerprint', f':blind{index}')}")
            values[f"blind{index}"] = member
        query = f"""SELECT id, coalesce(lichess_rating, rating) FROM {table}
            WHERE {" AND ".join(conditions)} ORDER BY {order}"""
        return [Found(*row) for row in self.db.execute(query, values)]

"""Two sides on the same games, each game going to the closer guess. One side may be the model."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from bot.core.posts import Lane, Post
from bot.features.rounds.rules.guesses import MODEL_ID, Guess
from bot.features.rounds.rules.modes import Mode, Stock
from bot.features.servers.rules.options import Options

USUAL_GAMES, MOST_GAMES = 3, 15
STREAK_LIVES = 3
CHALLENGE_SECONDS = 600
ENDING_POST = "duel-ending"


class Contest(StrEnum):
    """Stored with each duel, so a value never changes."""

    BEST_OF = "best-of"
    # Until the rival has won STREAK_LIVES games.
    STREAK = "streak"


class Ending(StrEnum):
    """Stored too."""

    PLAYED_OUT = "played-out"
    RESIGNED = "resigned"
    # A member missed the first game, or both missed one.
    DESERTED = "deserted"
    # The bot could not go on: it had no game, or could not post one.
    STOPPED = "stopped"

    @property
    def counts(self) -> bool:
        return self in (Ending.PLAYED_OUT, Ending.RESIGNED)


@dataclass(frozen=True)
class Side:
    member: int
    name: str
    wins: int = 0


THE_MODEL = Side(MODEL_ID, "The model")


@dataclass(frozen=True)
class Duel:
    """It is a challenge until it has a `series`. A `winner` is a side's member number."""

    id: int
    contest: Contest
    guild: int
    channel: int | None
    options: Options
    challenger: Side
    rival: Side
    made: float
    series: int | None = None
    played: int = 0
    ending: Ending | None = None
    winner: int | None = None
    # Where the bot cannot post, it follows up the players' latest interaction, by this token.
    token: str | None = None
    by_host: bool = False

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.challenger, self.rival

    @property
    def is_against_the_model(self) -> bool:
        return self.rival.member == MODEL_ID

    @property
    def is_challenge(self) -> bool:
        return self.series is None and self.ending is None

    @property
    def expires(self) -> float:
        return self.made + CHALLENGE_SECONDS

    @property
    def lives(self) -> int:
        """Of a streak."""
        return STREAK_LIVES - self.rival.wins

    def side(self, member: int | None) -> Side | None:
        return next((each for each in self.sides if each.member == member), None)

    def other_than(self, member: int) -> Side:
        return self.rival if member == self.challenger.member else self.challenger

    def guesses_among(self, made: Iterable[Guess], model: int) -> dict[int, int]:
        """Each side's guess at one game, if it made one that counts."""
        found = {each.member: each.guess for each in made if each.kind == "discord" and each.ranked}
        found[MODEL_ID] = model
        return {side.member: found[side.member] for side in self.sides if side.member in found}

    def after_game(self, guesses: Mapping[int, int], answer: int) -> "Duel":
        if len(guesses) < (1 if self.played or self.is_against_the_model else 2):
            return replace(self, played=self.played + 1, ending=Ending.DESERTED)
        taker = closer(guesses, answer)
        challenger, rival = (
            replace(each, wins=each.wins + (each.member == taker)) for each in self.sides
        )
        duel = replace(self, challenger=challenger, rival=rival, played=self.played + 1)
        if not duel._is_played_out:
            return duel
        leader = max(duel.sides, key=lambda each: each.wins)
        winner = None if challenger.wins == rival.wins else leader.member
        return replace(duel, ending=Ending.PLAYED_OUT, winner=winner)

    def resigned_by(self, member: int) -> "Duel":
        return replace(self, ending=Ending.RESIGNED, winner=self.other_than(member).member)

    @property
    def _is_played_out(self) -> bool:
        if self.contest is Contest.STREAK:
            return self.lives <= 0
        left = self.options.rounds - self.played
        return left <= 0 or abs(self.challenger.wins - self.rival.wins) > left


@dataclass(frozen=True)
class HeadToHead:
    """One side's finished duels against `rival`."""

    rival: Side
    wins: int = 0
    draws: int = 0
    losses: int = 0

    @property
    def duels(self) -> int:
        return self.wins + self.draws + self.losses


@dataclass(frozen=True)
class Rivalry:
    """A duel with its past: the challenger's `record` up to it, and their best earlier streak."""

    duel: Duel
    record: HeadToHead
    best_streak: int | None


def closer(guesses: Mapping[int, int], answer: int) -> int | None:
    """Whose guess takes the game. Equal misses draw it."""
    least = min((abs(each - answer) for each in guesses.values()), default=None)
    closest = [member for member, guess in guesses.items() if abs(guess - answer) == least]
    return closest[0] if len(closest) == 1 else None


DUEL = Mode(
    "duel",
    title="Duel",
    stock=Stock.UNRANKED,
    seconds=120,
    takes_channel=False,
    invited_only=True,
    ranked=False,
    head_to_head=True,
    ends_when_all_guessed=True,
    break_seconds=10,
)
MODEL_DUEL = replace(
    DUEL,
    name="model-duel",
    title="Duel with the model",
    number=1,
    seconds=1800,
    private=True,
    break_seconds=None,
)
STREAK = replace(MODEL_DUEL, name="streak", title="Streak", number=2)
MODES = (DUEL, MODEL_DUEL, STREAK)


def contest_of(mode: Mode) -> Contest:
    return Contest.STREAK if mode is STREAK else Contest.BEST_OF


def ending_post(duel: Duel) -> Post | None:
    """None while it goes on, and for one that has no channel."""
    if duel.ending is None or duel.channel is None:
        return None
    return Post(ENDING_POST, duel.id, duel.guild, duel.channel, Lane.LIVE_MANY)

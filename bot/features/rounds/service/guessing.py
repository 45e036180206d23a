"""Taking a member's guess, with all that they are told in return."""

from dataclasses import dataclass

from bot.core.storage.database import Connection
from bot.features.rounds.rules.guesses import Guess
from bot.features.rounds.rules.round import Round
from bot.features.rounds.service import daily, rounds
from bot.features.rounds.store import guesses, standings


@dataclass(frozen=True)
class Receipt:
    round: Round
    guess: Guess
    pay_off: daily.PayOff | None


def take(db: Connection, round_id: int, member: int, name: str, value: int, now: float) -> Receipt:
    is_first = guesses.made_by(db, round_id, "discord", member) is None
    round_, made = rounds.guess(db, round_id, member, name, value, now)
    if round_.mode.ranked:
        (made,) = standings.marked_for_season(db, round_.guild, [made], now)
    pay_off = daily.pay_off(db, round_, made, is_first=is_first) if round_.day else None
    return Receipt(round_, made, pay_off)

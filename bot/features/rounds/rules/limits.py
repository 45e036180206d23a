"""How long a member who is no host may hold a channel."""

from bot.features.rounds.rules.modes import SERIES
from bot.features.servers.rules.options import Options

LONGEST_ROUND, LONGEST_SERIES = 10 * 60, 30 * 60


def longest_round(servers_length: int) -> int:
    """A server's own round length is always allowed."""
    return max(LONGEST_ROUND, servers_length)


def most_rounds(options: Options, servers_length: int) -> int:
    pause = SERIES.break_seconds or 0
    return max(1, (LONGEST_SERIES + pause) // ((options.seconds or servers_length) + pause))

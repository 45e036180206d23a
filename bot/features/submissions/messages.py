"""What is said of submitted games. None of it tells an answer."""

from collections.abc import Sequence

from bot.features.pool.rules.queue import Queued

_QUEUE_SHOWN = 15


def submitted(which: str, *, from_site: bool, needs_approval: bool) -> str:
    lines = [f"{which} is in the queue. You will sit its round out."]
    if needs_approval:
        lines.append("It is played once a host has approved it.")
    elif not from_site:
        lines.append(
            "I could not check its ratings with its site, so its round counts for the "
            "leaderboards only if a host approves it first."
        )
    if not from_site:
        lines.append("Its players will be shown as White and Black.")
    return " ".join(lines)


def queue(queued: Sequence[Queued], *, needs_approval: bool, to_a_host: bool) -> str:
    """Who sent a game hints at its rating, so only a host who must judge it is told, in private."""
    lines = []
    for place, each in enumerate(queued[:_QUEUE_SHOWN], 1):
        line = f"{place}. A {each.speed + ' ' if each.speed else ''}game (entry {each.id})"
        if each.awaits_a_host(needs_approval=needs_approval):
            line += ", waiting for approval" if needs_approval else ", not counting unless approved"
            if to_a_host:
                ratings = "checked" if each.from_site else "unchecked"
                line += f": from <@{each.submitter}>, ratings {ratings}"
        lines.append(line)
    if len(queued) > _QUEUE_SHOWN:
        lines.append(f"…and {len(queued) - _QUEUE_SHOWN} more.")
    return "\n".join(lines) or "The queue is empty. Add a game with `/submit`."

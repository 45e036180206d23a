"""Findings about a player in words. `who` is None for the member who asked."""

from models.practice.habits import ALLOWED, MISSED, PHASES, Count, Habit, Motif
from models.practice.progress import Finding

_MOTIFS: dict[Motif, str] = {
    "hanging piece": "hanging pieces",
    "fork": "forks",
    "pin": "pins",
    "skewer": "skewers",
    "discovered attack": "discovered attacks",
    "trapped piece": "trapped pieces",
    "combination": "combinations",
    "mate": "quick mates",
}
# A title, and what the player did.
_HABITS: dict[Habit, tuple[str, str]] = {
    **{ALLOWED[each]: (f"Allowing {name}", f"allowed {name}") for each, name in _MOTIFS.items()},
    **{MISSED[each]: (f"Spotting {name}", f"missed {name}") for each, name in _MOTIFS.items()},
    **{each: (f"The {each}", f"went wrong in the {each}") for each in PHASES},
    "allowed hanging piece": ("Hanging pieces", "left pieces hanging"),
    "allowed trapped piece": ("Trapped pieces", "got pieces trapped"),
    "missed hanging piece": ("Taking free pieces", "missed free pieces"),
    "missed trapped piece": ("Trapping pieces", "missed the chance to trap a piece"),
    "haste": ("Moving too fast", "made hasty mistakes"),
    "time trouble": ("Time trouble", "ran down to the last tenth of the clock"),
    "lost on time": ("Losing on time", "lost on time"),
    "converting": ("Winning won games", "let won positions slip"),
    "defending": ("Defending", "went on to lose from worse positions"),
    "as White": ("Playing White", "lost with White"),
    "as Black": ("Playing Black", "lost with Black"),
    "after theory": ("After theory ends", "stood worse ten moves after leaving theory"),
}
# What the player did on the other occasions.
_DID_WELL: dict[Habit, str] = {
    **{MISSED[each]: f"took {{}} chances at {name}" for each, name in _MOTIFS.items()},
    "missed hanging piece": "made use of {} free pieces",
    "time trouble": "kept out of time trouble in {} games",
    "lost on time": "kept from losing on time in {} games",
    "converting": "won {} won positions",
    "defending": "saved {} worse positions",
    "as White": "won or drew {} games with White",
    "as Black": "won or drew {} games with Black",
    "after theory": "came through the ten moves after theory in good shape in {} games",
}
_TIMES = (
    (3.6, "far more often than"),
    (2.6, "three times as often as"),
    (1.75, "twice as often as"),
)


def habit_title(habit: Habit) -> str:
    return _HABITS[habit][0]


def habit_figures(finding: Finding) -> str:
    """Such as "9 times · usual: 4"."""
    count = finding.count
    seen = (
        f"{count.seen} of {count.occasions}" if finding.habit in _DID_WELL else _times(count.seen)
    )
    seen = f"Missed {seen}" if finding.habit in MISSED.values() else seen.capitalize()
    usual = round(count.expected) or "under 1"
    return f"{seen} · usual at this level: {usual}" if finding.stands_out else seen


def weakness_text(finding: Finding, games: int, who: str | None) -> str:
    count, did = finding.count, _HABITS[finding.habit][1]
    evidence = _evidence(finding.habit, count, games)
    where = f" Most came in the {finding.opening}." if finding.opening else ""
    where += " Each took two seconds or less, with time to spare." * (finding.habit == "haste")
    if finding.theory_moves is not None:
        where += f" Theory usually ended by move {finding.theory_moves + 1}."
    if not finding.stands_out:
        return f"{who or 'You'} {did} {evidence}.{where}"
    ratio = count.seen / count.expected
    often = next((words for least, words in _TIMES if ratio >= least), "more often than")
    return (
        f"{who or 'You'} {did} {often} {_peers(who)}: {evidence}, against {_usual(count)}.{where}"
    )


def strength_text(finding: Finding, games: int, who: str | None) -> str:
    count = finding.count
    if template := _DID_WELL.get(finding.habit):
        did = template.format(f"{count.occasions - count.seen} of {count.occasions}")
        usual = str(round(count.occasions - count.expected))
    else:
        times = f"only {_times(count.seen)}" if count.seen else ""
        verb = (
            f"{_HABITS[finding.habit][1]} {times}"
            if times
            else f"never {_HABITS[finding.habit][1]}"
        )
        did, usual = f"{verb} in {_games(games)}", _times(round(count.expected))
    against = f", against {usual} for {_peers(who)}" if finding.stands_out else ""
    return f"{who or 'You'} {did}{against}."


def _evidence(habit: Habit, count: Count, games: int) -> str:
    if habit in MISSED.values():
        return f"in {count.seen} of {count.occasions} chances"
    if habit in _DID_WELL:
        return f"in {count.seen} of {_games(count.occasions)}"
    return f"{_times(count.seen)} in {_games(games)}"


def _usual(count: Count) -> str:
    return f"their {round(count.expected)}" if count.expected >= 0.75 else "less than 1 for them"


def _peers(who: str | None) -> str:
    return f"players of {'that' if who else 'your'} level"


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def _games(count: int) -> str:
    return f"{count} game{'s' * (count != 1)}"

"""What one member is told of their part in a revealed round."""

from bot.core import words
from bot.core.words import ordinal
from bot.features.rounds.messages import counting
from bot.features.rounds.messages.opening import title
from bot.features.rounds.messages.reveal import against_the_model, miss
from bot.features.rounds.rules.points import PHANTOM_POINTS, PHANTOM_ROUNDS
from bot.features.rounds.rules.results import BoardMove, MyResult


def my_result(mine: MyResult) -> str:
    result, own = mine.result, mine.own
    round_ = result.round
    lines = [
        f"**{title(round_)}: your result**",
        f"You guessed **{own.guess}** and it was **{round_.answer}**: {miss(result, own.guess)}.",
    ]
    if own.ranked:
        field = len(result.closest("discord"))
        place = f"{ordinal(mine.place)} of {field}" if field > 1 else "as the only guesser"
        lines.append(f"**{words.counted(own.points or 0, 'point')}**, {place}.")
    lines.append(
        f"{against_the_model(result, own.guess)}. It said {round_.model}, "
        f"{miss(result, round_.model)}."
    )
    if not own.ranked:
        lines.append("Your guess earned no points, since you may have seen this game's ratings.")
    elif mine.move:
        lines.append(_board_move(mine.move, mine.least_rounds))
    elif result.is_off_the_boards:
        lines += counting.afterwards(result)
    elif not own.in_season:
        lines.append(counting.SITTING_OUT)
    lines += [
        f"In this series you are {ordinal(result.series_place(row))}, with {row.points} points."
        for row in result.totals
        if (row.kind, row.member) == (own.kind, own.member)
    ]
    return "\n".join(lines)


def _board_move(move: BoardMove, least_rounds: int) -> str:
    before, after = move.before, move.after
    place = f"**{ordinal(after.place)}**"
    if not after.place:
        return (
            f"Your season's mean is {after.mean}. A place on its board takes "
            f"{words.counted(least_rounds, 'round')}."
        )
    if not (before and before.place):
        return (
            f"You join the season's board in {place} place, with a mean of {after.mean}. "
            f"Everyone starts with {PHANTOM_ROUNDS} imaginary rounds of {PHANTOM_POINTS} points, "
            "which count for less as you play."
        )
    if before.place == after.place:
        step = f"you stay {place}"
    else:
        way = "up" if after.place < before.place else "down"
        step = f"{way} from {ordinal(before.place)} to {place}"
    return f"Season's board: {step}, with a mean of {after.mean} ({after.mean - before.mean:+})."

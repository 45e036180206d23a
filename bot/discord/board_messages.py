"""What leaderboards, seasons, the weekly post and the ladder say and show."""

from collections import Counter
from dataclasses import dataclass
from datetime import date

from bot.discord.text import escape
from bot.rounds.guesses import Standing
from bot.rounds.ladder import FEWEST_ROUNDS, SMALLEST_CROWD, Ladder, Rung
from bot.rounds.points import PHANTOM_POINTS, PHANTOM_ROUNDS
from bot.rounds.results import Leaderboard
from bot.rounds.round import Round
from bot.rounds.season_terms import Season
from bot.rounds.seasons import Span
from bot.service.boards import ROWS_A_PAGE
from bot.service.seasons import Champion, Summary
from bot.service.weekly import Recap
from bot.wording import counted, ordinal
from workers.pictures import Picture, PodiumPicture, PodiumStep, TablePicture, TableRow

_MEDALS = "🥇🥈🥉"
_NEWCOMER_ROUNDS = 10
_HELD_DOWN = (
    f"Everyone starts with {PHANTOM_ROUNDS} imaginary rounds of {PHANTOM_POINTS} points. "
    "That holds a newcomer's mean down, so that one lucky guess is not top."
)
_LADDER_RULE = (
    "Lead is the points a round that a server's median guess earned over the model's, this month "
    f"and last, in rounds with {SMALLEST_CROWD} guessers or more."
)


@dataclass(frozen=True)
class Message:
    """`lines` say what the picture shows, as plain text."""

    text: str
    picture: Picture | None = None
    lines: tuple[str, ...] = ()

    @property
    def alt_text(self) -> str:
        return ". ".join(self.lines)


def season_title(season: Season) -> str:
    return f"Season {season.number}: {season.name}" if season.name else f"Season {season.number}"


def leaderboard(board: Leaderboard, span: Span, asker: int) -> Message:
    title = {"week": "This week", "season": season_title(board.season), "all": "All time"}[span]
    if not board.players:
        return Message(f"**{escape(title)}**: no rounds yet. Start one with `/round`.")
    own = next((row for row in board.rows if (row.kind, row.member) == ("discord", asker)), None)
    text = [f"**{escape(title)}**, by points a round"]
    if board.page == 0:
        text.append(_medals(board.rows))
    text.append(_own_place(own, board.players + 1))
    if board.server:
        text.append(_against_the_model(board.server))
    dates = _dates(board.season) if span == "season" else []
    table = TablePicture(
        title,
        f"Page {board.page + 1} of {board.pages}" if board.pages > 1 else "",
        ("Rounds", "Off by", "v model", "Points"),
        [_table_row(row, is_own=row is own) for row in board.rows],
        _HELD_DOWN,
        " · ".join([f"{counted(board.players, 'player')} and the model", *dates]),
    )
    lines = [f"{row.rank}. {row.name}: {row.skill:.0f} in {_rounds(row)}" for row in board.rows]
    return Message("\n".join(text), table, (*lines, _HELD_DOWN))


def terms(season: Season) -> str:
    if season.last_day is None:
        return "It runs until a host starts the next."
    text = f"Its last day is {season.last_day:%A} {_day(season.last_day)}."
    if every := season.every:
        length = counted(every.count, every.unit) if every.count > 1 else every.unit
        text += f" Seasons repeat every {length}."
    return text


def running_season(summary: Summary, reigning: Champion | None) -> str:
    lines = [f"**{escape(season_title(summary.season))}**", terms(summary.season)]
    if summary.podium:
        lines.append(f"Leading, of {counted(summary.players, 'player')}: {_medals(summary.podium)}")
    else:
        lines.append("Nobody has played in it yet. Start with `/round`.")
    if reigning:
        name, number = escape(reigning.standing.name), reigning.season.number
        lines.append(f"Reigning champion: **{name}**, of season {number}.")
    return "\n".join(lines)


def closing_heading(season: Season) -> str:
    return f"🏆 **{escape(season_title(season))} is over.**"


def closed_season(summary: Summary) -> Message:
    heading, podium = closing_heading(summary.season), summary.podium
    if not podium:
        return Message(f"**{escape(season_title(summary.season))}** had no players.")
    champion, model = podium[0], summary.model
    text = [f"{heading} The champion is **{escape(champion.name)}**.", _medals(podium)]
    facts = []
    if model:
        ahead = counted(model.rank - 1, "player") if model.rank > 1 else "Nobody"
        facts.append(f"{ahead} finished ahead of the model, which had {model.skill:.0f} a round")
    if summary.server:
        facts.append(f"The crowd against the model: {_record(summary.server)}")
    rounds = [_rounds(summary.server)] if summary.server else []
    picture = PodiumPicture(
        season_title(summary.season),
        " · ".join([*_dates(summary.season), counted(summary.players, "player"), *rounds]),
        [PodiumStep(row.name, round(row.skill), _rounds(row)) for row in podium],
        facts,
    )
    places = [f"{row.rank}. {row.name}: {row.skill:.0f} points a round" for row in podium]
    return Message("\n".join(text), picture, (*places, *facts))


def champions(found: list[Champion]) -> str:
    if not found:
        return "No season has had a champion yet. A host gives this one an end with `/season set`."
    titles = Counter(each.standing.member for each in found)
    lines = ["**Champions**"]
    for each in found:
        best, count = each.standing, titles.pop(each.standing.member, 0)
        lines.append(
            f"{escape(season_title(each.season))} · **{escape(best.name)}** {best.skill:.0f}"
            + (f" ({count} of these titles)" if count > 1 else "")
        )
    return "\n".join([*lines, "-# `/season show` with a number brings back any season's podium."])


def recap_heading(recap: Recap) -> str:
    return f"**The week of {_day(recap.monday)}**"


def weekly_post(recap: Recap) -> str:
    best, surprise = recap.best, recap.surprise
    miss, answer = abs(best.guess.guess - best.round.answer), surprise.round.answer
    return "\n".join(
        [
            f"{recap_heading(recap)}: {_rounds(recap.server)}, {counted(recap.players, 'player')}",
            _medals(recap.leaders),
            f"🎯 **Best guess:** {escape(best.guess.name)} said {best.guess.guess} in "
            f"{_link(best.round)}, {f'off by {miss}' if miss else 'spot on'}.",
            f"😮 **Biggest surprise:** the players of {_link(surprise.round)} were rated {answer}. "
            f"This server said {surprise.guess.guess}, and the model {surprise.round.model}.",
            f"🤖 {_against_the_model(recap.server)}",
        ]
    )


def ladder(seen: Ladder) -> Message:
    own, places = seen.own, list(enumerate(seen.ranked, 1))
    shown = [(rank, each) for rank, each in places if rank <= ROWS_A_PAGE or each == own]
    if own is None:
        standing = "This server is not on it. A manager can join with `/ladder join`."
    elif own in seen.ranked:
        place = ordinal(seen.ranked.index(own) + 1)
        standing = f"**{escape(own.name)}** is {place} of {len(places)}."
    else:
        standing = (
            f"**{escape(own.name)}** has played {own.rounds} of the {FEWEST_ROUNDS} rounds that it "
            f"needs for a place. A round counts with {SMALLEST_CROWD} guessers or more, unless "
            "its game was submitted."
        )
    if not shown:
        return Message(f"**The server ladder** has no ranked server yet.\n{standing}")
    table = TablePicture(
        "The server ladder",
        "",
        ("Rounds", "Won", "Lost", "Lead"),
        [TableRow(rank, each.name, _rung(each), is_own=each == own) for rank, each in shown],
        _LADDER_RULE,
        counted(len(places), "server"),
    )
    lines = [f"{rank}. {each.name}: {_rung(each)[-1]}" for rank, each in shown]
    text = f"**The server ladder**: each server's crowd against the model\n{standing}"
    return Message(text, table, (*lines, _LADDER_RULE))


def _table_row(row: Standing, *, is_own: bool) -> TableRow:
    is_model = row.kind == "model"
    versus = "" if is_model else f"{row.wins}–{row.losses}"
    figures = (str(row.rounds), str(row.mean_error), versus, f"{row.skill:.0f}")
    return TableRow(row.rank, row.name, figures, is_own, is_model)


def _rung(rung: Rung) -> tuple[str, ...]:
    lead = f"{round(rung.edge):+}".replace("-", "−")
    return str(rung.rounds), str(rung.wins), str(rung.losses), lead


def _own_place(own: Standing | None, rows: int) -> str:
    if own is None:
        return "You have no score here. A guess counts once its round is revealed."
    text = f"{escape(own.name)} is **{ordinal(own.rank)}** of {rows} with {own.skill:.0f}"
    mean = round(own.points / own.rounds)
    if own.rounds < _NEWCOMER_ROUNDS and mean > round(own.skill):
        return f"{text}, held down from {mean} after only {_rounds(own)}."
    return f"{text}."


def _medals(rows: list[Standing]) -> str:
    return " · ".join(
        f"{medal} {escape(row.name)} {row.skill:.0f}"
        for medal, row in zip(_MEDALS, rows, strict=False)
    )


def _against_the_model(server: Standing) -> str:
    return f"**This server against the model:** its median guess {_record(server)}."


def _record(row: Standing) -> str:
    return f"won {row.wins}, tied {row.ties}, lost {row.losses}"


def _rounds(row: Standing) -> str:
    return counted(row.rounds, "round")


def _dates(season: Season) -> list[str]:
    """Empty where its end is not known."""
    first, last = season.first_day, season.last_day
    if last is None:
        return []
    end = f"{last.day} {last:%b %Y}"
    if first == last:
        return [end]
    return [f"{first.day} {first:%b} to {end}" if first else f"last day {end}"]


def _day(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def _link(round_: Round) -> str:
    address = f"https://discord.com/channels/{round_.guild}/{round_.series.channel}"
    name = f"round #{round_.id}"
    return f"[{name}](<{address}/{round_.message}>)" if round_.message else name

"""What is said and shown once a round is revealed."""

import chess

from bot import card_wording, wording
from bot.discord import duel_messages
from bot.discord.card_messages import alt_text
from bot.discord.round_messages import Attachment, setting, title
from bot.discord.text import clip, escape
from bot.rounds.duels import Contest, Duel, Ending, closer
from bot.rounds.guesses import DISCORD_MEDIAN_ID, MODEL_ID
from bot.rounds.points import PHANTOM_POINTS, PHANTOM_ROUNDS
from bot.rounds.results import BoardMove, MyResult, Result
from bot.rounds.round import Round
from bot.rounds.state import State
from bot.service.pictures import Pictures
from bot.wording import ordinal
from models.report import Report
from workers.pictures import Entrant, Placing, RevealPicture
from workers.wording.moves import written
from workers.wording.review import move_text

_CLOSEST = 5
_WINNERS_NAMED = 8
_MOMENTS = 3
# A good move that more players than this find gives nothing away.
_OBVIOUS = 0.4
# A smaller shift in the model's guess is not worth a line.
_LEAST_SHIFT = 20
_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


def heading(round_: Round) -> str:
    return f"**{title(round_)}: the mean rating was {round_.answer}**"


def text(result: Result, report: Report, lichess_url: str) -> str:
    """Paragraphs, of which the game's own gives way if there is no room for it."""
    top = "\n".join([f"{heading(result.round)} ({setting(report)})", *_guesses(result)])
    source = "\n".join(_source(result, report, lichess_url))
    end = "\n".join(_duel_ending(result) or _series(result))
    whole = "\n\n".join(filter(None, (top, "\n".join(_giveaways(report)), source, end)))
    return whole if clip(whole) == whole else clip("\n\n".join(filter(None, (top, source, end))))


async def pictures(drawer: Pictures, result: Result, report: Report) -> list[Attachment]:
    round_, ranked = result.round, result.closest("discord")
    entrants, verdict = _entrants(result)
    plot = RevealPicture(
        title(round_),
        report.scale_label,
        round_.answer,
        round_.model,
        _median(result),
        [each.guess for each in ranked],
        [Placing(each.name, each.guess, each.points or 0) for each in ranked[:_CLOSEST]],
        entrants,
        verdict,
    )
    alt = " ".join([heading(round_), *_guesses(result)]).replace("**", "")
    drawn = [Attachment(await drawer.draw(round_, plot), f"reveal-{round_.id}.png", alt)]
    if not round_.mode.contest:  # A duel's next game is seconds away.
        card = await drawer.card(round_, report)
        drawn.append(Attachment(card, "guesselo.png", alt_text(report)))
    return drawn


def early_ending_heading(round_: Round) -> str:
    played = round_.position - (round_.state is State.CANCELLED)
    return (
        f"**The series ended early at round #{round_.id}, "
        f"after {played} of {round_.options.rounds} games**"
    )


def early_ending(result: Result) -> str:
    """Its players may have asked to be forgotten since."""
    lines = _final_score(result) if result.totals else []
    return "\n".join([early_ending_heading(result.round), *lines])


def my_result(mine: MyResult) -> str:
    result, own = mine.result, mine.own
    round_ = result.round
    lines = [
        f"**{title(round_)}: your result**",
        f"You guessed **{own.guess}** and it was **{round_.answer}**: {_miss(result, own.guess)}.",
    ]
    if own.ranked:
        field = len(result.closest("discord"))
        place = f"{ordinal(mine.place)} of {field}" if field > 1 else "as the only guesser"
        lines.append(f"**{wording.counted(own.points or 0, 'point')}**, {place}.")
    lines.append(
        f"{_against_the_model(result, own.guess)}. It said {round_.model}, "
        f"{_miss(result, round_.model)}."
    )
    if not own.ranked:
        lines.append("Your guess earned no points, since you may have seen this game's ratings.")
    elif mine.move:
        lines.append(_board_move(mine.move))
    elif not round_.mode.ranked or result.ended_too_early:
        lines.append("This round stays off the leaderboards.")
    lines += [
        f"In this series you are {ordinal(result.series_place(row))}, with {row.points} points."
        for row in result.totals
        if (row.kind, row.member) == (own.kind, own.member)
    ]
    return "\n".join(lines)


def _guesses(result: Result) -> list[str]:
    round_ = result.round
    model = f"The model said {round_.model}, {_miss(result, round_.model)}."
    if result.rivalry:
        return _duel_game(result, result.rivalry.duel, model)
    ranked = result.closest("discord")
    if round_.mode.private and ranked:
        own = ranked[0]
        verdict = _against_the_model(result, own.guess)
        earned = wording.counted(own.points or 0, "point")
        return [
            f"You said {own.guess}, {_miss(result, own.guess)}.",
            model,
            f"**{verdict}.** {earned}.",
        ]
    lines = [model]
    if median := _median(result):
        lines.append(f"The crowd's median was {median}, {_miss(result, median)}.")
    lines += [
        f"{result.place_of(each)}. {escape(each.name)}: {each.guess}, "
        f"{wording.counted(each.points or 0, 'point')}"
        for each in ranked[:_CLOSEST]
    ]
    return [*lines, _winners(result), *_left_off_the_boards(result)]


def _duel_game(result: Result, duel: Duel, model: str) -> list[str]:
    lines = []
    for side in duel.sides:
        name = "You" if duel.is_against_the_model else escape(side.name)
        if side.member == MODEL_ID:
            continue
        if made := result.guess_by("discord", side.member):
            void = "" if made.ranked else " It does not count, as they may have seen the ratings."
            lines.append(f"{name} said {made.guess}, {_miss(result, made.guess)}.{void}")
        else:
            lines.append(f"{name} did not guess.")
    lines.append(model)
    if verdict := _duel_verdict(result, duel):
        lines.append(f"**{escape(verdict)}.** {duel_messages.score(duel)}")
    return lines


def _duel_verdict(result: Result, duel: Duel) -> str:
    round_ = result.round
    if duel.ending is Ending.DESERTED and duel.played == round_.position:
        return ""
    taker = closer(duel.guesses_among(result.guesses, round_.model), round_.answer)
    return duel_messages.game_verdict(duel, taker)


def _duel_ending(result: Result) -> list[str]:
    """A duel between members ends in a post of its own."""
    rivalry = result.rivalry
    if rivalry is None or not rivalry.duel.is_against_the_model:
        return []
    if rivalry.duel.ending:
        return [duel_messages.ending(rivalry)]
    is_streak = rivalry.duel.contest is Contest.STREAK
    return (
        [f"Your best streak is {rivalry.best_streak}."] if is_streak and rivalry.best_streak else []
    )


def _entrants(result: Result) -> tuple[list[Entrant], str]:
    """Who the picture shows in place of a crowd, and its verdict on them."""
    ranked = result.closest("discord")
    if result.rivalry:
        duel = result.rivalry.duel
        guesses = duel.guesses_among(result.guesses, result.round.model)
        entrants = [
            Entrant("You" if duel.is_against_the_model else side.name, guesses.get(side.member))
            for side in duel.sides
            if side.member != MODEL_ID
        ]
        return entrants, _duel_verdict(result, duel)
    if len(ranked) != 1:
        return [], ""
    (only,) = ranked
    name = "You" if result.round.mode.private else only.name
    return [Entrant(name, only.guess)], _against_the_model(result, only.guess, name)


def _giveaways(report: Report) -> list[str]:
    """The move that most moved the model's guess, the turning point, and the best find."""
    commentary = report.commentary
    told = {
        each.ply: move_text(report, each.ply)
        for each in (commentary.moments if commentary else ())
        if not (commentary and each.good and (commentary.moves[each.ply].chance or 0) > _OBVIOUS)
    }
    telling = sorted(report.telling_moves(), key=lambda t: -abs(t.points))
    shifts = {each.ply: each.points for each in telling if abs(each.points) >= _LEAST_SHIFT}
    candidates = [
        *list(shifts)[:1],
        *(ply for ply in shifts if ply in told),
        commentary.turning_point if commentary else None,
        commentary.highlight if commentary else None,
        *told,
        *shifts,
    ]
    chosen = [ply for ply in dict.fromkeys(candidates) if ply in told or ply in shifts]
    lines = []
    for ply in sorted(ply for ply in chosen[:_MOMENTS] if ply is not None):
        sentences = [told[ply]] if ply in told else []
        if points := shifts.get(ply):
            board = report.game.board(ply)
            side = chess.COLOR_NAMES[board.turn].title()
            move = written(board, chess.Move.from_uci(report.game.moves[ply]))
            sentences.append(
                f"{'It' if ply in told else move} "
                f"{'raised' if points > 0 else 'lowered'} the model's guess for {side} "
                f"by {abs(points)}."
            )
        lines.append(f"• {' '.join(sentences)}")
    return ["**What gave it away**", *lines] if lines else []


def _source(result: Result, report: Report, lichess_url: str) -> list[str]:
    game = report.game
    lines = []
    if real := card_wording.real_ratings(report, with_misses=False):
        lines.append(f"Real ratings: {real}")
    if report.is_lifted:
        lines.append(
            "FIDE lifted ratings under 2000 in March 2024. The answer is in today's terms."
        )
    if result.submitter:
        lines.append(f"Submitted by <@{result.submitter}>. Thank you!")
    if game.lichess_id:
        lines.append(f"<{lichess_url}/{game.lichess_id}>")
    elif game.chesscom_path:
        lines.append(f"<https://www.chess.com/game/{game.chesscom_path}>")
    return lines


def _series(result: Result) -> list[str]:
    series, totals = result.round.series, result.totals
    is_last = not series.live and (
        result.round.position >= series.options.rounds or series.options.rounds == 1
    )
    if not (is_last and totals):
        score = ", ".join(f"{escape(row.name)} {row.points}" for row in totals)
        goes_on = series.live and series.mode.break_seconds is not None
        return [f"**Score so far:** {score}"] * bool(totals) + [
            "The next game follows shortly."
        ] * goes_on
    return _final_score(result)


def _final_score(result: Result) -> list[str]:
    totals = result.totals
    winners = [escape(row.name) for row in totals if result.series_place(row) == 1]
    verdict = f"{' and '.join(winners)} {'wins' if len(winners) == 1 else 'share'} the series"
    members = [row for row in totals if row.kind == "discord"]
    if members and members[0].points < totals[0].points:
        best = (escape(row.name) for row in members if row.points == members[0].points)
        verdict += f". Best of you: {' and '.join(best)}"
    return [
        f"**Final score: {verdict}**",
        *(
            f"{_MEDALS.get(place := result.series_place(row), ordinal(place))} "
            f"{escape(row.name)}: {wording.counted(row.points, 'point')}"
            for row in totals
        ),
    ]


def _median(result: Result) -> int | None:
    """One guess is no crowd."""
    median = result.guess_by("median", DISCORD_MEDIAN_ID)
    is_crowd = len(result.closest("discord")) > 1 and not result.round.mode.invited_only
    return median.guess if median and is_crowd else None


def _miss(result: Result, guess: int) -> str:
    return wording.off_by(guess - result.round.answer)


def _against_the_model(result: Result, guess: int, name: str = "You") -> str:
    own, model = result.miss(guess), result.miss(result.round.model)
    if own > model:
        return "The model was closer"
    return f"{name} {'beat' if own < model else 'tied with'} the model"


def _winners(result: Result) -> str:
    winners = result.beat_the_model("discord")
    if not winners:
        return "Nobody beat the model." if result.has_members else "Nobody guessed."
    names = ", ".join(escape(each.name) for each in winners[:_WINNERS_NAMED])
    more = len(winners) - _WINNERS_NAMED
    return f"Beat the model: {names}" + (f" and {more} more" if more > 0 else "")


def _left_off_the_boards(result: Result) -> list[str]:
    lines = []
    if result.unranked:
        guesses = wording.counted(len(result.unranked), "unranked guess")
        lines.append(f"Not counted: {guesses}, as this game's ratings were shown elsewhere.")
    if result.ended_too_early and result.closest("discord"):
        least = wording.counted(result.round.mode.fair_seconds // 60, "minute")
        lines.append(f"This round ended within {least}, so it stays off the leaderboards.")
    return lines


def _board_move(move: BoardMove) -> str:
    before, after = move.before, move.after
    place = f"**{ordinal(after.place)}**"
    if before is None:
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

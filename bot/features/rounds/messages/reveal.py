"""What is said and shown once a round is revealed."""

from collections.abc import Sequence

from bot.core import words
from bot.core.pictures import Pictures
from bot.discord.text import clip, escape
from bot.features.analysis.messages import card_wording
from bot.features.analysis.messages.card_messages import alt_text
from bot.features.rounds.messages import counting
from bot.features.rounds.messages.giveaways import giveaways
from bot.features.rounds.messages.opening import Attachment, setting, title
from bot.features.rounds.messages.presenting import RevealExtras
from bot.features.rounds.messages.series_messages import series_score
from bot.features.rounds.rules.guesses import DISCORD_MEDIAN_ID
from bot.features.rounds.rules.results import Result
from bot.features.rounds.rules.round import Round
from bot.features.rounds.service import pictures
from models.report import Report
from workers.pictures import Entrant, Placing, RevealPicture

_CLOSEST = 5
_WINNERS_NAMED = 8


def heading(round_: Round) -> str:
    return f"**{title(round_)}: the mean rating was {round_.answer}**"


def text(result: Result, report: Report, lichess_url: str, extras: RevealExtras | None) -> str:
    """Paragraphs, of which the game's own gives way if there is no room for it."""
    top = "\n".join([f"{heading(result.round)} ({setting(report)})", *_guesses(result, extras)])
    source = "\n".join(_source(result, report, lichess_url))
    end = "\n".join((extras and extras.ending) or series_score(result))
    whole = "\n\n".join(filter(None, (top, "\n".join(giveaways(report)), source, end)))
    return whole if clip(whole) == whole else clip("\n\n".join(filter(None, (top, source, end))))


async def attachments(
    drawer: Pictures, result: Result, report: Report, extras: RevealExtras | None
) -> list[Attachment]:
    round_, ranked = result.round, result.closest("discord")
    entrants, verdict = (extras.entrants, extras.verdict) if extras else _entrants(result)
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
    alt = " ".join([heading(round_), *_guesses(result, extras)]).replace("**", "")
    drawn = [Attachment(await pictures.draw(drawer, round_, plot), f"reveal-{round_.id}.png", alt)]
    if not round_.mode.head_to_head:  # The next game is seconds away.
        card = await pictures.card(drawer, round_, report)
        drawn.append(Attachment(card, "guesselo.png", alt_text(report)))
    return drawn


def models_guess(result: Result) -> str:
    return f"The model said {result.round.model}, {miss(result, result.round.model)}."


def _guesses(result: Result, extras: RevealExtras | None) -> Sequence[str]:
    if extras:
        return extras.lines
    round_, model = result.round, models_guess(result)
    ranked = result.closest("discord")
    if round_.mode.private and ranked:
        own = ranked[0]
        verdict = against_the_model(result, own.guess)
        earned = words.counted(own.points or 0, "point")
        return [
            f"You said {own.guess}, {miss(result, own.guess)}.",
            model,
            f"**{verdict}.** {earned}.",
        ]
    lines = [model]
    if median := _median(result):
        lines.append(f"The crowd's median was {median}, {miss(result, median)}.")
    lines += [
        f"{result.place_of(each)}. {escape(each.name)}: {each.guess}, "
        f"{words.counted(each.points or 0, 'point')}"
        for each in ranked[:_CLOSEST]
    ]
    return [*lines, _winners(result), *_left_off_the_boards(result)]


def _entrants(result: Result) -> tuple[list[Entrant], str]:
    """Who the picture shows in place of a crowd, and its verdict on them."""
    ranked = result.closest("discord")
    if len(ranked) != 1:
        return [], ""
    (only,) = ranked
    name = "You" if result.round.mode.private else only.name
    return [Entrant(name, only.guess)], against_the_model(result, only.guess, name)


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


def _median(result: Result) -> int | None:
    """One guess is no crowd."""
    median = result.guess_by("median", DISCORD_MEDIAN_ID)
    is_crowd = len(result.closest("discord")) > 1 and not result.round.mode.invited_only
    return median.guess if median and is_crowd else None


def miss(result: Result, guess: int) -> str:
    return words.off_by(guess - result.round.answer)


def against_the_model(result: Result, guess: int, name: str = "You") -> str:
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
        guesses = words.counted(len(result.unranked), "unranked guess")
        lines.append(f"Not counted: {guesses}, as this game's ratings were shown elsewhere.")
    if result.closest("discord"):
        lines += counting.afterwards(result)
    return lines

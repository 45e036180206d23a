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

_CLOSEST_TOLD, _CLOSEST_DRAWN, _CLOSEST_LISTED = 3, 5, 15


def heading(round_: Round) -> str:
    return f"**{title(round_)}: the mean rating was {round_.answer}**"


def text(result: Result, extras: RevealExtras | None) -> str:
    """What fits a phone's screen above its picture. The rest is in `details`."""
    lines = [heading(result.round), *_guesses(result, extras, _CLOSEST_TOLD)]
    if result.submitter:
        lines.append(f"-# Submitted by <@{result.submitter}>. Thank you!")
    return clip("\n".join([*lines, *((extras and extras.ending) or series_score(result))]))


def details(result: Result, report: Report, lichess_url: str) -> str:
    about = [f"{heading(result.round)} ({setting(report)})", *_source(report, lichess_url)]
    has_more = len(result.closest("discord")) > _CLOSEST_TOLD
    closest = ["**Closest guesses**", *_placings(result, _CLOSEST_LISTED)] if has_more else []
    paragraphs = (about, giveaways(report), closest)
    return clip("\n\n".join("\n".join(each) for each in paragraphs if each))


async def card(drawer: Pictures, round_: Round, report: Report) -> Attachment:
    return Attachment(await pictures.card(drawer, round_, report), "guesselo.png", alt_text(report))


async def plot(
    drawer: Pictures, result: Result, report: Report, extras: RevealExtras | None
) -> Attachment:
    round_, ranked = result.round, result.closest("discord")
    entrants, verdict = (extras.entrants, extras.verdict) if extras else _entrants(result)
    picture = RevealPicture(
        title(round_),
        report.scale_label,
        round_.answer,
        round_.model,
        _median(result),
        [each.guess for each in ranked],
        [Placing(each.name, each.guess, each.points or 0) for each in ranked[:_CLOSEST_DRAWN]],
        entrants,
        verdict,
    )
    told = _guesses(result, extras, _CLOSEST_DRAWN)
    alt = " ".join([heading(round_), *told]).replace("**", "")
    return Attachment(await pictures.draw(drawer, round_, picture), f"reveal-{round_.id}.png", alt)


def models_guess(result: Result) -> str:
    return f"The model said {result.round.model}, {miss(result, result.round.model)}."


def _guesses(result: Result, extras: RevealExtras | None, most: int) -> Sequence[str]:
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
    if median := _median(result):
        model += f" The crowd said {median}."
    return [model, *_placings(result, most), _winners(result), *_left_off_the_boards(result)]


def _placings(result: Result, most: int) -> list[str]:
    return [
        f"{result.place_of(each)}. {escape(each.name)}: {each.guess}, "
        f"{words.counted(each.points or 0, 'point')}"
        for each in result.closest("discord")[:most]
    ]


def _entrants(result: Result) -> tuple[list[Entrant], str]:
    """Who the picture shows in place of a crowd, and its verdict on them."""
    ranked = result.closest("discord")
    if len(ranked) != 1:
        return [], ""
    (only,) = ranked
    name = "You" if result.round.mode.private else only.name
    return [Entrant(name, only.guess)], against_the_model(result, only.guess, name)


def _source(report: Report, lichess_url: str) -> list[str]:
    game = report.game
    lines = []
    if real := card_wording.real_ratings(report, with_misses=False):
        lines.append(f"Real ratings: {real}")
    if report.is_lifted:
        lines.append(
            "FIDE lifted ratings under 2000 in March 2024. The answer is in today's terms."
        )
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
    field = len(result.closest("discord"))
    if len(winners) == 1:
        return f"{'Only ' * (field > 1)}{escape(winners[0].name)} beat the model."
    return f"{len(winners)} of {field} beat the model."


def _left_off_the_boards(result: Result) -> list[str]:
    lines = []
    if result.unranked:
        guesses = words.counted(len(result.unranked), "unranked guess")
        lines.append(f"Not counted: {guesses}, as this game's ratings were shown elsewhere.")
    if result.closest("discord"):
        lines += counting.afterwards(result)
    return lines

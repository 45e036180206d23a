"""The answers about one game: its card, or its accuracy."""

from dataclasses import replace

from bot.core.app import App
from bot.core.finding import Found
from bot.core.reading import MAX_LINK_TEXT
from bot.discord.answering import Tell
from bot.discord.client import GuesseloBot
from bot.discord.replies import Address, Answer
from bot.features.accounts import service as accounts
from bot.features.accounts.service import Handle
from bot.features.analysis.buttons import card_buttons
from bot.features.analysis.commands.files import with_files_read
from bot.features.analysis.commands.requests import GuessRequest
from bot.features.analysis.messages import card_messages
from bot.features.analysis.service.cards import Cards, review_job
from bot.features.analysis.service.levels import own_level
from bot.features.servers.commands.settings import scale_in
from games.game import SITE_NAMES
from models.report import Report
from workers.jobs import ScoreJob
from workers.pictures import AccuracyPicture


async def find_game(app: App, request: GuessRequest, member: int) -> tuple[Found, list[Handle]]:
    """With the accounts whose side it is to be seen from. Only for an admitted member."""
    run = app.database.run
    if request.last:
        handles = await run(accounts.meant, member, request.user, request.site)
        game = await app.finder.latest({each.site: each.name for each in handles})
        return Found(game), handles
    handles = await run(accounts.linked, member)
    # The word beside a link may be only "thanks", so the linked name is tried too.
    if request.user:
        handles[:0] = await run(accounts.meant, member, request.user, "chesscom")
    if request.found:
        return request.found, handles
    names = [each.name for each in handles if each.site == "chesscom"]
    reader = app.readers.reader_for(member)
    return await app.finder.find(reader, request.sources, request.number, names), handles


async def narrowed(app: App, request: GuessRequest, member: int) -> GuessRequest:
    """With its game in place of a long text, which is then not kept waiting."""
    if sum(map(len, request.sources)) < MAX_LINK_TEXT:
        return request
    found, _ = await find_game(app, request, member)
    return request.model_copy(update={"sources": [], "found": found})


async def answer_guess(
    bot: GuesseloBot, request: GuessRequest, address: Address, _tell: Tell
) -> Answer:
    app, member, servers_scale = bot.app, address.member, scale_in(bot, address.guild)
    async with app.readers.reading_for(member) as reader:
        request = await narrowed(app, await with_files_read(bot, reader, request), member)
    found, handles = await find_game(app, request, member)
    game = found.game
    side = accounts.side_of(handles, game)
    job = ScoreJob(
        game=game,
        scale=request.scale or (None if game.over_the_board else servers_scale),
        flipped=side is False,
        side=side,
        level=await own_level(app, game, member),
    )
    async with app.unless_secret(game, member):
        scored = await app.jobs.score(review_job(job) if request.accuracy else job, member)
    report, is_kept = scored.report, await app.part(Cards).keep(address.id, member, job)
    if request.accuracy:
        answer = await _accuracy_answer(app, report)
        view = card_buttons.under_accuracy(address.id) if report.accuracy else None
    else:
        answer = Answer(
            card_messages.card_text(report), scored.card, card_messages.alt_text(report)
        )
        view = card_buttons.under_card(app.features, address.id, report)
        if is_kept:
            app.part(Cards).review_ahead(address.id, job, report)
    lines = [answer.text, _about_others(found), await _link_hint(app, request, found, member)]
    return replace(answer, text="\n".join(filter(None, lines)), view=view if is_kept else None)


async def _accuracy_answer(app: App, report: Report) -> Answer:
    text = card_messages.accuracy_text(report)
    if not report.accuracy:
        return Answer(text)
    image = await app.pictures.draw_here(AccuracyPicture(report))
    return Answer(text, image, card_messages.accuracy_alt_text(report))


def _about_others(found: Found) -> str | None:
    if found.total == 1:
        return None
    other = found.number % found.total + 1
    return f"This is game {found.number} of {found.total}. For another, add `game {other}`."


async def _link_hint(app: App, request: GuessRequest, found: Found, member: int) -> str | None:
    site, user = found.game.site, request.user
    if not (site and user and (request.last or found.chesscom_name)) or accounts.MENTION.match(
        user
    ):
        return None
    if any(each.site == site for each in await app.database.run(accounts.linked, member)):
        return None
    return f"-# If that is your {SITE_NAMES[site]} account, `/link` it and leave the name out."

"""The real bot process, killed at each stage of a duel, a duel with the model and a streak."""

import time

from bot.features.duels.rules import Side
from bot.features.duels.service import duels
from bot.features.servers.rules.options import Options
from tests.support.gateway import CHANNEL, GUILD, nth_member
from tests.support.pool import stock
from tests.support.processes import GUESSELO, until
from tests.support.samples import rated_game
from tests.support.table import column

ANN, BOB = nth_member(1), nth_member(2)


def kill_on_post(gateway, bot, hook):
    """`before` the post takes effect, or `after`, so that the bot never learns that it did."""

    def kill(method, path):
        if (method, path.rpartition("/")[2]) == ("POST", "messages"):
            gateway.before = gateway.after = lambda *_: None
            bot.kill()
            return "drop"
        return None

    setattr(gateway, hook, kill)


async def test_sigkill_at_each_stage(processes, gateway, database, scorer):
    stock(database, scorer, *(rated_game(seed, 30, rating=3337) for seed in range(5)))
    run = database.run_now

    async def guess(round_id, member, value):
        sent = await gateway.submit(f"guessed:{round_id}", value, member)
        await until(lambda: gateway.callbacks.get(sent))

    def open_round(mode):
        query = f"""SELECT rounds.id FROM rounds JOIN series ON series.id = series
            WHERE mode = '{mode}' AND state = 'open' AND seen IS NOT NULL"""
        return next(iter(column(run, query)), None)

    bot = await processes.bot(gateway)
    for button in ("play:1:0:0:1", "play:2:0:0:1"):
        pressed = await gateway.click(button, ANN)
        await until(lambda pressed=pressed: gateway.originals.get(pressed))
    sides = Side(ANN, "Ann"), Side(BOB, "Bob")
    offer = run(duels.challenge, GUILD, CHANNEL, *sides, Options(), time.time()).duel
    kill_on_post(gateway, bot, "after")  # Accepted, and its first game posted.
    await gateway.click(f"accept:{offer.id}", BOB)
    await bot.ended()

    bot = await processes.bot(gateway)
    round_id = await until(lambda: open_round("duel"))
    for mode in ("duel", "model-duel", "streak"):
        await guess(open_round(mode), ANN, "3337")
    bot.kill()  # Guesses have just been confirmed, and the private reveals are being drawn.
    await bot.ended()

    bot = await processes.bot(gateway)
    resumed = await gateway.slash("more", ANN, command="streak")
    shown = await until(lambda: gateway.originals.get(resumed))
    assert "Streak, game 2" in shown["content"] and "1 win, 3 lives left" in shown["content"]
    kill_on_post(gateway, bot, "before")  # Scored, but not posted.
    await gateway.submit(f"guessed:{round_id}", "1000", BOB)
    await bot.ended()
    for _posted_but_not_noted in ("reveal", "ending"):
        bot = processes.start(GUESSELO, "bot", **gateway.env)
        kill_on_post(gateway, bot, "after")
        await bot.ended()

    await processes.bot(gateway)
    await until(lambda: not column(run, "SELECT id FROM outbox"))
    for text in ("mean rating?", "the mean rating was", "is over: Ann wins 1–0"):
        assert len(gateway.posted(text)) == 1, text
    career = run(duels.career, GUILD, ANN)
    assert [(each.wins, each.duels) for each in career.records] == [(1, 1), (1, 1)]
    assert career.best_streak == 1

"""The real bot process, killed while it posts what a server has scheduled."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from bot.rounds.options import Options
from bot.rounds.season_terms import Terms
from bot.rounds.weekly import RECAP_SLOT, Slot, WeeklySeries
from bot.service import guilds, seasons
from tests.support import table
from tests.support.gateway import CHANNEL, GUILD
from tests.support.pool import stock
from tests.support.processes import GUESSELO, until

POSTS = ("Season 1 is over", "The week of", "game 1 of 2: what is", "Hello!")


async def test_sigkill_before_and_after_each_post(processes, gateway, database, scorer):
    stock(database, scorer, count=3)
    run, today = database.run_now, datetime.now(UTC)
    # In the middle of the week that the latest Monday morning summed up.
    then = RECAP_SLOT.latest(ZoneInfo("UTC"), today.timestamp()) - 4 * 86400
    series = WeeklySeries(Slot(today.weekday(), today.time()), CHANNEL, Options(rounds=2))
    table.configure(run, then, GUILD, recap_channel=CHANNEL)
    table.configure(run, today.timestamp() - 60, GUILD, weekly_series=series)
    last_day = datetime.fromtimestamp(then, UTC).date()
    run(seasons.set_terms, GUILD, CHANNEL, Terms(last_day=last_day), then)
    table.play(run, then, GUILD, a=10)
    run(lambda db: db.execute("DELETE FROM outbox"))
    run(guilds.welcome, GUILD, CHANNEL, then)

    def kill(method, path):
        if method == "POST" and path.endswith("/messages"):
            gateway.before = gateway.after = lambda *_: None
            bot.kill()
            return "drop"
        return None

    hook = "before"
    while not all(map(gateway.posted, POSTS)):
        bot = processes.start(GUESSELO, "bot", **gateway.env)
        setattr(gateway, hook, kill)
        await bot.ended()
        hook = "after"
    await processes.bot(gateway)
    await until(lambda: not run(lambda db: db.execute("SELECT 1 FROM outbox").fetchone()))
    assert [len(gateway.posted(each)) for each in POSTS] == [1] * len(POSTS)
    assert "podium.png" in gateway.posted(POSTS[0])[0]["files"]
    assert run(seasons.numbered, GUILD, None).number == 2

"""The real bot process, killed while it posts what a server has scheduled or awaits."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from bot.features.hosting.service import welcoming
from bot.features.rounds.rules.wish import Wish
from bot.features.rounds.store import starts
from bot.features.seasons.rules.seasons import Terms
from bot.features.seasons.service import seasons
from bot.features.seasons.store.seasons import Crown, add_crown, crowns_in
from bot.features.servers.rules.options import Options
from bot.features.servers.rules.weekly import RECAP_SLOT, Slot, WeeklySeries
from tests.support import table
from tests.support.gateway import CHANNEL, GUILD
from tests.support.pool import stock
from tests.support.processes import GUESSELO, until

POSTS = (
    "Season 1 is over",
    "The week of",
    "game 1 of 2: what is",
    "game 1 of 3: what is",
    "Hello!",
)
ROLE = GUILD + 77
FORMER, CHAMPION = Crown(ord("z"), ROLE), Crown(ord("a"), ROLE)


async def test_sigkill_before_and_after_each_post(processes, gateway, database, scorer):
    stock(database, scorer, count=6)
    run, today = database.run_now, datetime.now(UTC)
    # In the middle of the week that the latest Monday morning summed up.
    then = RECAP_SLOT.latest(ZoneInfo("UTC"), today.timestamp()) - 4 * 86400
    series = WeeklySeries(Slot(today.weekday(), today.time()), CHANNEL, Options(rounds=2))
    table.configure(run, then, GUILD, recap_channel=CHANNEL, champion_role=ROLE)
    run(add_crown, GUILD, FORMER)
    gateway.roles.add(FORMER)
    table.configure(run, today.timestamp() - 60, GUILD, weekly_series=series)
    last_day = datetime.fromtimestamp(then, UTC).date()
    run(seasons.set_terms, GUILD, CHANNEL, Terms(last_day=last_day, least_rounds=1), then)
    table.play(run, then, GUILD, a=10)
    run(lambda db: db.execute("DELETE FROM outbox"))
    run(welcoming.welcome, GUILD, CHANNEL, then)
    wish = Wish(GUILD, CHANNEL + 1, table.STARTER, Options(rounds=3), today.timestamp())
    run(starts.keep, wish, wish.asked)
    roles_changed = []

    def kill(method, path):
        # A change of role is made again after each kill, so it is cut short only once.
        is_new_change = hook == "after" and "/roles/" in path and method not in roles_changed
        if is_new_change:
            roles_changed.append(method)
        if is_new_change or (method == "POST" and path.endswith("/messages")):
            gateway.before = gateway.after = lambda *_: None
            bot.kill()
            return "drop"
        return None

    hook = "before"
    while not all(map(gateway.posted, POSTS)) or CHAMPION not in gateway.roles:
        bot = processes.start(GUESSELO, "bot", **gateway.env)
        setattr(gateway, hook, kill)
        await bot.ended()
        hook = "after"
    await processes.bot(gateway)
    await until(lambda: not run(lambda db: db.execute("SELECT 1 FROM outbox").fetchone()))
    assert [len(gateway.posted(each)) for each in POSTS] == [1] * len(POSTS)
    assert "podium.png" in gateway.posted(POSTS[0])[0]["files"]
    assert run(seasons.numbered, GUILD, None).number == 2
    assert gateway.roles == set(run(crowns_in, GUILD)) == {CHAMPION}
    assert run(starts.in_channel, GUILD, wish.channel) is None

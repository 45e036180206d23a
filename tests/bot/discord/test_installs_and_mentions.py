"""Two habits of Discord that a bot meets on its first day."""

from discord.role import RoleTags

from bot.discord import installs
from tests.support.samples import rated_game


async def test_server_commands_are_offered_only_where_the_bot_is(club):
    tree = club.bot.tree
    described = {each.name: each.to_dict(tree) for each in tree.get_commands()}
    for name in ("round", "submit", "host", "settings", "leaderboard"):
        assert described[name]["integration_types"] == [0], name
    for name in ("guess", "Guess the Elo", "duel", "more", "practice", "help", "forget-me"):
        assert described[name]["integration_types"] == [0, 1], name
    offers = {(*each["integration_types"], "in", *each["contexts"]) for each in described.values()}
    assert offers == {(0, "in", 0), (0, 1, "in", 0, 1, 2)}
    club.bot.application._integration_types_config = {"0": {}}  # User Install is off.
    installs.declare(tree)
    duel = tree.get_command("duel").to_dict(tree)
    assert (duel["integration_types"], duel["contexts"]) == ([0], [0, 1])


async def test_a_mention_of_the_bots_role_is_a_mention_of_the_bot(club, sites):
    own, other = (club.guild.create_role(name) for name in ("guesselo", "Players"))
    await club.env.settle()
    guild = club.bot.get_guild(club.guild.id)
    for role in guild.roles:
        role.tags = RoleTags({"bot_id": club.bot.user.id}) if role.id == own.id else None
    link = sites.add(rated_game())
    await club.ann.send(club.channel, f"<@&{other.id}> {link}")
    assert not club.said()
    assert "Guessed rating" in (await club.ask(club.ann, f"what of {link} <@&{own.id}>?")).content
    assert "queue is empty" in (await club.ask(club.ann, f"<@&{own.id}> queue")).content

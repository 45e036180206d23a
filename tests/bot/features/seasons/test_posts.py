from bot.core.posts import Lane, Post
from bot.discord.delivery import deliver
from bot.features.rounds.rules.posts import PostKind


async def test_a_retried_post_is_not_mistaken_for_an_earlier_one_in_the_same_words(club):
    for wish, is_retry in ((1, False), (2, True)):
        post = Post(PostKind.NO_GAME, wish, club.guild.id, club.channel.id, Lane.LIVE)
        await deliver(club.bot, post, is_retry)
    assert len(club.said("could not get a game")) == 2

"""`help`."""

from discord.ext import commands

from bot.discord.client import GuesseloBot
from bot.discord.context import Context

_HELP = """\
**Guess a game's ratings**
`{p}guess <Lichess link or PGN>`, or attach a file, or reply to a message that has one
Add `scale chesscom` or `scale fide` for another scale, or `game 2` to pick from several
`{p}guess <Chess.com link> <username>` · `{p}guess last [lichess|chesscom <username>]`
`{p}accuracy <game>`: how accurately each side played, by phase

**You, over time**
`{p}link lichess <username>` or `{p}link chesscom <username>` · `{p}unlink`
`{p}progress [games]`: what you played like in your last games, and where you slip
`{p}profile [player] [site chesscom]`: a rating from the last 20 games
`{p}predict <white> <black>`: odds for two players, @members or ratings

**Play against the model**
`{p}round`, or with options: `{p}round blitz 1200-1600 90s best of 3`
`{p}reveal` · `{p}cancel` · `{p}practice` · `{p}daily` · `/submit` · `{p}queue`
`{p}leaderboard [week|season|all]` · `{p}stats [member]`

**Hosts**
`{p}settings` · `{p}void` · `{p}bar` · `{p}unbar` · `{p}season start` · `{p}export`
`{p}show start`: play on stream, with Twitch chat

Each is a slash command too. `/forget-me` deletes what I know about you."""


class Help(commands.Cog):
    @commands.hybrid_command(description="What I can do.")
    async def help(self, ctx: Context, *, topic: str = "") -> None:
        reads_prefixes = ctx.bot.intents.message_content or ctx.guild is None
        prefix = ctx.bot.settings_for(ctx.guild).prefix if reads_prefixes else "/"
        text = _HELP.format(p=prefix)
        about = [line for line in text.splitlines() if topic and topic.lstrip("!/").lower() in line]
        await ctx.send("\n".join(about) or text, ephemeral=True)


async def setup(bot: GuesseloBot) -> None:
    await bot.add_cog(Help())

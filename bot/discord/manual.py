"""What `help` says. A command's own description and its options' come from the command itself."""

OVERVIEW = """\
**Guess a game's ratings**
`{p}guess <link or PGN>`, or attach a file, or reply to a message that has one
`{p}accuracy <game>`: how accurately each side played, by phase

**You, over time**
`{p}link lichess <username>` or `{p}link chesscom <username>` · `{p}unlink`
`{p}progress`: what you played like in your last games, and where you slip
`{p}profile`: a rating from the last 20 games · `{p}predict`: odds for two players

**Play guess-the-Elo**
`{p}round`: everyone guesses one game, and tries to beat the model
`{p}duel @member` or `{p}duel model` · `{p}streak` · `{p}practice`
`{p}daily` · `/submit` · `{p}queue` · `{p}reveal` · `{p}cancel`

**Standings**
`{p}leaderboard` · `{p}stats` · `{p}duels` · `{p}season` · `{p}champions` · `{p}ladder`

**Hosts**
`/setup` · `{p}settings` · `{p}void` · `{p}bar` · `{p}unbar` · `{p}export`
`{p}show`: play on stream, with Twitch chat

`{p}help round` explains one command, with examples. Each is a slash command too.
`/forget-me` deletes what I know about you."""

SCALE_HELP = "Whose rating scale to answer on. Default: the game's own."

# For every command, as it is typed. The first is also shown when someone gets the command wrong.
EXAMPLES: dict[str, tuple[str, ...]] = {
    "guess": (
        "guess https://lichess.org/q7ZvsdUF",
        "guess 1. e4 e5 2. Nf3 Nc6 …",
        "guess last lichess AmberHeron",
        "guess last scale fide",
    ),
    "accuracy": ("accuracy https://lichess.org/q7ZvsdUF", "accuracy last"),
    "link": ("link lichess AmberHeron", "link chesscom AmberHeron"),
    "unlink": ("unlink", "unlink chesscom"),
    "progress": ("progress", "progress 30"),
    "profile": ("profile AmberHeron blitz", "profile AmberHeron site chesscom"),
    "predict": ("predict 1500 1650", "predict AmberHeron SlateOtter blitz"),
    "round": ("round", "round blitz 90s best of 3", "round chesscom 1200-1600"),
    "reveal": ("reveal", "reveal daily"),
    "cancel": ("cancel", "cancel daily"),
    "practice": ("practice",),
    "duel": ("duel @Ann best of 5", "duel model"),
    "duels": ("duels",),
    "streak": ("streak",),
    "daily": ("daily ping on", "daily"),
    "submit": ("submit",),
    "queue": ("queue",),
    "queue skip": ("queue skip 2",),
    "queue move": ("queue move 3 1",),
    "leaderboard": ("leaderboard week", "leaderboard all", "leaderboard season 2"),
    "stats": ("stats @Ann", "stats"),
    "season": ("season 2", "season"),
    "season start": ("season start Spring League until 31 May", "season start"),
    "season set": ("season set Winter Cup until 31 March", "season set every month"),
    "champions": ("champions",),
    "ladder": ("ladder",),
    "ladder join": ("ladder join Riverside Chess Club",),
    "ladder leave": ("ladder leave",),
    "setup": ("setup",),
    "settings": ("settings",),
    "settings channels": ("settings channels #chess #elo", "settings channels all"),
    "settings host-role": ("settings host-role @Arbiters", "settings host-role"),
    "settings prefix": ("settings prefix g?",),
    "settings time-zone": ("settings time-zone Europe/Berlin", "settings time-zone Tokyo"),
    "settings round-length": ("settings round-length 90s",),
    "settings scale": ("settings scale chesscom", "settings scale own"),
    "settings daily": ("settings daily 18:00", "settings daily off"),
    "settings starters": ("settings starters hosts", "settings starters @Regulars"),
    "settings cooldown": ("settings cooldown 10m", "settings cooldown off"),
    "settings thread": ("settings thread on", "settings thread off"),
    "settings weekly-series": (
        "settings weekly-series friday 20:00 best of 5",
        "settings weekly-series off",
    ),
    "settings weekly-post": ("settings weekly-post on",),
    "settings champion-role": ("settings champion-role @Champion", "settings champion-role"),
    "void": ("void 12",),
    "bar": ("bar @Ann",),
    "unbar": ("unbar @Ann",),
    "export": ("export",),
    "show": ("show start",),
    "show start": ("show start 5 mychannel",),
    "show end": ("show end",),
    "show links": ("show links",),
    "show revoke": ("show revoke",),
    "forget-me": ("forget-me",),
    "help": ("help round", "help settings daily"),
}

# What a member would not guess from a command's options.
NOTES = {
    "guess": "The real ratings stay off the card. They follow in a spoiler.",
    "round": (
        "I post a game without names or ratings. Press **Guess** and type the two players' mean "
        "rating. An exact guess earns 1,000 points, 100 off 800, and 200 off 500."
    ),
    "duel": "You both guess the same games in private, and the closer guess takes each.",
    "streak": "Only you see the games. Stop when you like: the same command takes it up again.",
    "leaderboard": "It ranks by points a round, so playing more does not climb it.",
    "season": "The best member of a season's leaderboard is its champion.",
    "ladder": "Only servers that join are on it, and it shows nothing about any member.",
    "submit": "Nobody sees what you send. You sit that game's round out.",
}
# Other words that people ask for help with.
SYNONYMS = {
    "points": "round",
    "scoring": "round",
    "play": "round",
    "series": "round",
    "review": "guess",
    "rank": "leaderboard",
    "privacy": "forget-me",
}

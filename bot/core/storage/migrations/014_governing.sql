-- When a bar in member_flags is lifted, if it is not for good.
CREATE TABLE bar_ends (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    member INTEGER NOT NULL,
    ends REAL NOT NULL,
    UNIQUE (member, guild)
);
CREATE INDEX bar_ends_by_moment ON bar_ends (ends);

-- Who has lately been pinged by a challenge that they did not accept.
CREATE TABLE challenge_pings (
    challenger INTEGER NOT NULL,
    rival INTEGER NOT NULL,
    made REAL NOT NULL,
    PRIMARY KEY (challenger, rival)
) WITHOUT ROWID;

-- A host's challenge is not held to the server's cooldown.
ALTER TABLE duels ADD COLUMN by_host INTEGER NOT NULL DEFAULT 0;

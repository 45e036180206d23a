-- guilds.season is the current one's number. A season that was given no terms may have no row.
-- ends is the moment at which the dispatcher closes it; every is such as '2 week'.
CREATE TABLE seasons (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    number INTEGER NOT NULL,
    name TEXT,
    first_day TEXT,
    last_day TEXT,
    every TEXT,
    channel INTEGER,
    ends REAL,
    UNIQUE (guild, number)
);
CREATE INDEX seasons_by_end ON seasons (ends) WHERE ends IS NOT NULL;

-- The champion roles that the bot has given, so that it can take them back.
CREATE TABLE crowns (
    guild INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    member INTEGER NOT NULL,
    role INTEGER NOT NULL,
    PRIMARY KEY (guild, member, role)
) WITHOUT ROWID;

-- The weeks whose post has been owed.
CREATE TABLE recaps (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    period TEXT NOT NULL,
    UNIQUE (guild, period)
);

-- Rounds that were asked for while the pool had no game.
CREATE TABLE waiting_rounds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    channel INTEGER NOT NULL,
    starter INTEGER,
    options TEXT NOT NULL,
    asked REAL NOT NULL,
    next_at REAL NOT NULL,
    UNIQUE (guild, channel)
);

ALTER TABLE guilds ADD COLUMN next_recap REAL;
ALTER TABLE guilds ADD COLUMN next_series REAL;
CREATE INDEX guilds_by_recap ON guilds (next_recap);
CREATE INDEX guilds_by_series ON guilds (next_series);

-- Set only for a server that has joined the ladder.
ALTER TABLE guilds ADD COLUMN ladder_name TEXT;
CREATE UNIQUE INDEX guilds_by_ladder_name ON guilds (ladder_name COLLATE NOCASE)
WHERE ladder_name IS NOT NULL;

ALTER TABLE guilds ADD COLUMN welcomed INTEGER NOT NULL DEFAULT 0;
UPDATE guilds SET welcomed = 1;

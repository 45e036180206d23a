-- Guild 0 stands for "no server": the shared pool, practice, and shows run from a file.
CREATE TABLE guilds (
    id INTEGER PRIMARY KEY,
    settings TEXT NOT NULL DEFAULT '{}',
    season INTEGER NOT NULL DEFAULT 1,
    next_daily REAL,
    left_at REAL
);
CREATE INDEX guilds_by_daily ON guilds (next_daily);
INSERT INTO guilds (id) VALUES (0);

-- flag: 'barred', or 'ping' for the daily game.
CREATE TABLE member_flags (
    guild INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    flag TEXT NOT NULL,
    member INTEGER NOT NULL,
    PRIMARY KEY (guild, flag, member)
);

-- source: arena, import or submit. used: NULL, 'ranked' or 'practice'.
CREATE TABLE pool (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    fingerprint TEXT NOT NULL,
    source TEXT NOT NULL,
    submitter INTEGER,
    place REAL,
    speed TEXT,
    rating INTEGER NOT NULL,
    lichess_rating INTEGER,
    chesscom_rating INTEGER,
    used TEXT,
    ready INTEGER NOT NULL DEFAULT 0,
    game TEXT NOT NULL,
    report TEXT,
    UNIQUE (guild, fingerprint)
);
CREATE INDEX pool_by_readiness ON pool (ready, guild, used, speed, rating);
CREATE INDEX pool_by_fingerprint ON pool (fingerprint);

-- Hashes of each scored game's middle positions.
CREATE TABLE positions (
    key INTEGER NOT NULL,
    game INTEGER NOT NULL REFERENCES pool ON DELETE CASCADE,
    PRIMARY KEY (key, game)
) WITHOUT ROWID;
CREATE INDEX positions_by_game ON positions (game);

-- Members who know a game's answer because they submitted it.
CREATE TABLE insiders (
    fingerprint TEXT NOT NULL,
    member INTEGER NOT NULL,
    guild INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    PRIMARY KEY (fingerprint, member, guild)
);

-- Every round belongs to a series, most often of one. kind: round, daily, practice or show.
CREATE TABLE series (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    channel INTEGER,
    kind TEXT NOT NULL,
    starter INTEGER,
    options TEXT NOT NULL,
    next_at REAL,
    live INTEGER NOT NULL DEFAULT 1
);
CREATE INDEX live_series ON series (guild, channel) WHERE live;
CREATE INDEX series_by_starter ON series (starter, kind);
CREATE INDEX series_by_guild ON series (guild, kind);

-- state: open, locked, revealed, cancelled or void. shown: the state that was last announced.
CREATE TABLE rounds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    series INTEGER NOT NULL REFERENCES series ON DELETE CASCADE,
    guild INTEGER NOT NULL,
    position INTEGER NOT NULL,
    game INTEGER NOT NULL REFERENCES pool ON DELETE CASCADE,
    fingerprint TEXT NOT NULL,
    scale TEXT NOT NULL,
    answer INTEGER NOT NULL,
    model INTEGER NOT NULL,
    state TEXT NOT NULL DEFAULT 'open',
    shown TEXT,
    attempts INTEGER NOT NULL DEFAULT 0,
    message INTEGER,
    opened REAL NOT NULL,
    deadline REAL,
    day TEXT,
    periods TEXT,
    UNIQUE (series, position),
    UNIQUE (guild, day)
);
CREATE INDEX rounds_by_game ON rounds (fingerprint, guild);
CREATE INDEX rounds_by_pool ON rounds (game);
CREATE INDEX rounds_in_play ON rounds (fingerprint) WHERE state IN ('open', 'locked');
CREATE INDEX rounds_by_deadline ON rounds (deadline) WHERE state = 'open';
CREATE INDEX rounds_to_announce ON rounds (id) WHERE shown IS NOT state;

-- crowd: discord, twitch or host; and, written at the reveal, model and median.
CREATE TABLE guesses (
    round INTEGER NOT NULL REFERENCES rounds ON DELETE CASCADE,
    crowd TEXT NOT NULL,
    member INTEGER NOT NULL,
    name TEXT NOT NULL,
    guess INTEGER NOT NULL,
    points INTEGER,
    PRIMARY KEY (round, crowd, member)
) WITHOUT ROWID;
CREATE INDEX guesses_by_member ON guesses (member, crowd);

-- Sums of the guesses in a period, kept in step with them so that a board is one short read.
CREATE TABLE standings (
    guild INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    period TEXT NOT NULL,
    crowd TEXT NOT NULL,
    member INTEGER NOT NULL,
    name TEXT NOT NULL,
    rounds INTEGER NOT NULL,
    points INTEGER NOT NULL,
    error INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    PRIMARY KEY (guild, period, crowd, member)
) WITHOUT ROWID;
CREATE INDEX standings_by_member ON standings (member);

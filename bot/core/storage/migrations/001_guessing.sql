-- Finished games, reports and the bot's own notes. Every row may be lost without harm.
CREATE TABLE cache (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL,
    expires REAL NOT NULL
);
CREATE INDEX cache_by_expiry ON cache (expires);

-- Commands that are not answered yet, so that a restart answers them.
CREATE TABLE requests (
    id INTEGER PRIMARY KEY,
    member INTEGER NOT NULL,
    address TEXT NOT NULL,
    ask TEXT NOT NULL,
    resumes INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE accounts (
    member INTEGER NOT NULL,
    site TEXT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (member, site)
);

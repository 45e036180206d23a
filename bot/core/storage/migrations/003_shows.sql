-- A server's keys outlast its shows, so that an OBS source is set up once.
CREATE TABLE shows (
    guild INTEGER PRIMARY KEY REFERENCES guilds ON DELETE CASCADE,
    overlay_key TEXT NOT NULL UNIQUE,
    host_key TEXT NOT NULL UNIQUE,
    series INTEGER REFERENCES series ON DELETE SET NULL,
    twitch TEXT,
    delay INTEGER NOT NULL DEFAULT 0,
    ply INTEGER NOT NULL DEFAULT 0
);

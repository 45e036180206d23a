-- What keeps the bot from doing as a server's settings say, from when a host is told of it until
-- it is mended. subject: a channel, a role, or the server. refused: only a refusal showed it.
CREATE TABLE troubles (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    subject INTEGER NOT NULL,
    sentence TEXT NOT NULL,
    refused INTEGER NOT NULL,
    since REAL NOT NULL,
    UNIQUE (guild, subject)
);

-- A daily game whose channel broke while it was open.
ALTER TABLE rounds ADD COLUMN interrupted INTEGER NOT NULL DEFAULT 0;

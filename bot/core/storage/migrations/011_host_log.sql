-- Lines for a server's log channel, kept only until they are posted.
CREATE TABLE host_log (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    text TEXT NOT NULL
);

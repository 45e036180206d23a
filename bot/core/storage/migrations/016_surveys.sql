-- A cache of what games say about a player, apart so that a busy day's cards do not push it out.
CREATE TABLE surveys (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL,
    expires REAL NOT NULL,
    asker INTEGER
);
CREATE INDEX surveys_by_expiry ON surveys (expires);
CREATE INDEX surveys_by_asker ON surveys (asker) WHERE asker IS NOT NULL;

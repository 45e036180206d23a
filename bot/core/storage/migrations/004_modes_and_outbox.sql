-- A series names its mode in bot/rounds/modes.py.
ALTER TABLE series RENAME COLUMN kind TO mode;
UPDATE series SET mode = CASE
    WHEN json_extract(options, '$.band') IS NOT NULL THEN 'banded'
    WHEN json_extract(options, '$.rounds') > 1 THEN 'series'
    ELSE 'casual' END
WHERE mode = 'round';
CREATE INDEX series_by_next ON series (next_at) WHERE next_at IS NOT NULL;

-- Who may guess, where a mode is for invited members only.
CREATE TABLE players (
    series INTEGER NOT NULL REFERENCES series ON DELETE CASCADE,
    member INTEGER NOT NULL,
    PRIMARY KEY (series, member)
) WITHOUT ROWID;
CREATE INDEX players_by_member ON players (member);
INSERT INTO players SELECT id, starter FROM series WHERE mode = 'practice' AND starter IS NOT NULL;

-- What the bot owes a channel. due is NULL once it is set aside.
-- revision rises when the same post is owed again, perhaps while it is being sent.
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    subject INTEGER NOT NULL,
    guild INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    channel INTEGER NOT NULL,
    lane INTEGER NOT NULL,
    due REAL,
    attempts INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL DEFAULT 0,
    UNIQUE (kind, subject)
);
CREATE INDEX outbox_by_due ON outbox (lane, due);
CREATE INDEX outbox_by_channel ON outbox (channel, lane, id);
INSERT INTO outbox (kind, subject, guild, channel, lane, due, attempts)
SELECT iif(state = 'revealed', 'reveal', 'opening'), rounds.id, rounds.guild, channel,
    2 * (mode = 'daily'), 0, attempts
FROM rounds JOIN series ON series.id = rounds.series
WHERE channel IS NOT NULL AND shown IS NOT state
    AND (state = 'revealed' OR state = 'open' AND message IS NULL)
ORDER BY rounds.id;
INSERT INTO outbox (kind, subject, guild, channel, lane, due)
SELECT 'refresh', rounds.id, rounds.guild, channel, 1 + 2 * (mode = 'daily'), 0
FROM rounds JOIN series ON series.id = rounds.series
WHERE message IS NOT NULL AND shown IS NOT state;
DROP INDEX rounds_to_announce;
ALTER TABLE rounds DROP COLUMN shown;
ALTER TABLE rounds DROP COLUMN attempts;

-- A round lasts so many seconds from when it is seen.
ALTER TABLE rounds ADD COLUMN seconds INTEGER;
ALTER TABLE rounds ADD COLUMN seen REAL;
UPDATE rounds SET seconds = round(deadline - opened)
WHERE series IN (SELECT id FROM series WHERE mode NOT IN ('daily', 'show'));
UPDATE rounds SET seen = opened WHERE state != 'open' OR message IS NOT NULL
    OR series IN (SELECT id FROM series WHERE channel IS NULL OR mode = 'show');
UPDATE rounds SET deadline = NULL WHERE seen IS NULL AND seconds IS NOT NULL;
DROP INDEX rounds_by_deadline;
CREATE INDEX live_deadlines ON rounds (deadline) WHERE state = 'open' AND day IS NULL;
CREATE INDEX daily_deadlines ON rounds (deadline) WHERE state = 'open' AND day IS NOT NULL;
CREATE INDEX guilds_by_leaving ON guilds (left_at) WHERE left_at IS NOT NULL;

ALTER TABLE guesses ADD COLUMN ranked INTEGER NOT NULL DEFAULT 1;

-- The servers that a member has played in, whose reveals they may have read.
CREATE TABLE memberships (
    member INTEGER NOT NULL,
    guild INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    PRIMARY KEY (member, guild)
) WITHOUT ROWID;
CREATE INDEX memberships_by_guild ON memberships (guild);
INSERT INTO memberships
SELECT member, guild FROM guesses JOIN rounds ON rounds.id = round WHERE crowd = 'discord'
UNION SELECT starter, guild FROM series WHERE starter IS NOT NULL;

-- Members who brought one of the pool's games to the bot with its ratings.
CREATE TABLE sightings (
    game INTEGER NOT NULL REFERENCES pool ON DELETE CASCADE,
    member INTEGER NOT NULL,
    PRIMARY KEY (game, member)
) WITHOUT ROWID;

-- drawn: when a round last took the game. report_version: see bot/storage/reports.py.
ALTER TABLE pool ADD COLUMN added REAL;
ALTER TABLE pool ADD COLUMN drawn REAL;
ALTER TABLE pool ADD COLUMN report_version INTEGER NOT NULL DEFAULT 1;
UPDATE pool SET added = CAST(strftime('%s') AS REAL),
    drawn = (SELECT max(opened) FROM rounds WHERE rounds.game = pool.id);
UPDATE pool SET used = 'unranked' WHERE used = 'practice';
CREATE INDEX pool_by_drawn ON pool (drawn, used) WHERE guild = 0;
CREATE INDEX pool_by_age ON pool (coalesce(drawn, added))
WHERE source = 'arena' AND (ready = 1 OR drawn IS NULL);
CREATE INDEX pool_by_report ON pool (report_version) WHERE ready = 1;
CREATE INDEX pool_queues ON pool (guild, place) WHERE place IS NOT NULL;

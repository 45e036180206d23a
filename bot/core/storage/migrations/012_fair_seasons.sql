-- from_site: a site's own API gave the game. approved: a host has let the submission through.
ALTER TABLE pool ADD COLUMN from_site INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pool ADD COLUMN approved INTEGER NOT NULL DEFAULT 0;
UPDATE pool SET from_site = 1 WHERE source = 'submit' AND json_valid(game)
    AND json_extract(game, '$.ended_at') IS NOT NULL AND json_extract(game, '$.site') IS NOT NULL;

-- Why the round stays off the leaderboards, if that was known when it opened.
ALTER TABLE rounds ADD COLUMN unfair TEXT;
ALTER TABLE guesses ADD COLUMN in_season INTEGER NOT NULL DEFAULT 1;

-- Members, by their alias, who were forgotten with a score in the season. since: their last round.
CREATE TABLE sit_outs (
    guild INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    season INTEGER NOT NULL,
    member INTEGER NOT NULL,
    since REAL NOT NULL,
    PRIMARY KEY (guild, season, member)
) WITHOUT ROWID;

-- The seasons that are over keep their champions.
ALTER TABLE seasons ADD COLUMN least_rounds INTEGER;
INSERT OR IGNORE INTO seasons (guild, number)
WITH RECURSIVE past (guild, number) AS (
    SELECT id, season - 1 FROM guilds WHERE season > 1
    UNION ALL SELECT guild, number - 1 FROM past WHERE number > 1)
SELECT guild, number FROM past;
UPDATE seasons SET least_rounds = 1 WHERE number < (SELECT season FROM guilds WHERE id = guild);

-- Each season's board of the daily game alone. A ranked round's periods are "week-… season-… all".
INSERT INTO standings (guild, period, crowd, member, name, rounds, points, error, wins, losses)
SELECT guild, period, crowd, member, name, played, points, error, wins, losses FROM (
    SELECT guild, crowd, member, name, max(round),
        'daily-' || CAST(substr(periods, instr(periods, 'season-') + 7) AS INTEGER) AS period,
        count(*) AS played, sum(points) AS points, sum(abs(guess - answer)) AS error,
        sum(abs(guess - answer) < abs(model - answer)) AS wins,
        sum(abs(guess - answer) > abs(model - answer)) AS losses
    FROM rounds CROSS JOIN guesses ON round = rounds.id
    WHERE day IS NOT NULL AND state = 'revealed' AND instr(periods, 'season-') AND ranked
        AND points IS NOT NULL
    GROUP BY guild, period, crowd, member);

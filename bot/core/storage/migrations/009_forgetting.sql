-- asker: the alias of the member whose command cached it. Older rows could not be found again.
DELETE FROM cache WHERE key LIKE 'game %' OR key LIKE 'report %';
ALTER TABLE cache ADD COLUMN asker INTEGER;
CREATE INDEX cache_by_asker ON cache (asker) WHERE asker IS NOT NULL;

-- So that deleting a member or a server reads only their own rows.
CREATE INDEX sightings_by_member ON sightings (member);
CREATE INDEX insiders_by_member ON insiders (member);
CREATE INDEX insiders_by_guild ON insiders (guild);
CREATE INDEX flags_by_member ON member_flags (member);
CREATE INDEX pool_by_submitter ON pool (submitter) WHERE submitter IS NOT NULL;

-- All that a search of the played games asks, so that it reads none of their long rows.
CREATE INDEX played_games
ON pool (drawn, guild, used, scale, ready, speed, rating, lichess_rating, chesscom_rating, source)
WHERE guild = 0 AND ready = 1;
-- For a band that holds few games, on each scale.
CREATE INDEX shared_by_rating ON pool (rating) WHERE guild = 0 AND ready = 1;
CREATE INDEX shared_by_lichess_rating ON pool (lichess_rating) WHERE guild = 0 AND ready = 1;
CREATE INDEX shared_by_chesscom_rating ON pool (chesscom_rating) WHERE guild = 0 AND ready = 1;
-- A daily game is open in thousands of servers, and whether any has revealed it is one look.
CREATE INDEX revealed_rounds ON rounds (fingerprint) WHERE state IN ('revealed', 'void');

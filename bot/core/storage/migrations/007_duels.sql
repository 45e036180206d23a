-- A challenge until it has a series, and live until it has an ending. Rival 0 is the model.
-- Duels against the model belong to guild 0 and have no channel.
CREATE TABLE duels (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    contest TEXT NOT NULL,
    guild INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    channel INTEGER,
    options TEXT NOT NULL,
    challenger INTEGER NOT NULL,
    challenger_name TEXT NOT NULL,
    challenger_wins INTEGER NOT NULL DEFAULT 0,
    rival INTEGER NOT NULL,
    rival_name TEXT NOT NULL,
    rival_wins INTEGER NOT NULL DEFAULT 0,
    made REAL NOT NULL,
    series INTEGER UNIQUE REFERENCES series ON DELETE SET NULL,
    played INTEGER NOT NULL DEFAULT 0,
    ending TEXT,
    winner INTEGER,
    token TEXT
);
CREATE INDEX duels_by_challenger ON duels (challenger);
CREATE INDEX duels_by_rival ON duels (rival);
CREATE INDEX duels_by_guild ON duels (guild);
CREATE INDEX challenges ON duels (made) WHERE series IS NULL AND ending IS NULL;

-- The guesser's place and mean on the season's board, just before and after the reveal.
ALTER TABLE guesses ADD COLUMN place_before INTEGER;
ALTER TABLE guesses ADD COLUMN mean_before INTEGER;
ALTER TABLE guesses ADD COLUMN place_after INTEGER;
ALTER TABLE guesses ADD COLUMN mean_after INTEGER;

-- The scale that a game's own ratings are on.
ALTER TABLE pool ADD COLUMN scale TEXT NOT NULL DEFAULT 'lichess';
UPDATE pool SET scale = iif(json_extract(game, '$.over_the_board'), 'fide',
    coalesce(json_extract(game, '$.site'), 'lichess'))
WHERE json_valid(game);
-- All that a search of the fresh games asks, so that it reads none of their long rows.
CREATE INDEX fresh_games
ON pool (guild, used, scale, ready, speed, rating, lichess_rating, chesscom_rating, source)
WHERE guild = 0 AND used IS NULL;

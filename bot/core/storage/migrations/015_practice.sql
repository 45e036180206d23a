-- A member's streak, and their reminder if they asked for one.
CREATE TABLE practisers (
    id INTEGER PRIMARY KEY,
    streak INTEGER NOT NULL DEFAULT 0,
    practised REAL,
    remind_at REAL,
    reminders_ignored INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX practisers_by_reminder ON practisers (remind_at) WHERE remind_at IS NOT NULL;

-- game: its moves only, to tell whether it is in a round. schedule: FSRS's card, once tried.
-- A drill that was tried and has no due time is learnt, and is kept so that it is not found again.
CREATE TABLE drills (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    member INTEGER NOT NULL,
    position TEXT NOT NULL,
    drill TEXT NOT NULL,
    game TEXT NOT NULL,
    is_own INTEGER NOT NULL,
    merit REAL NOT NULL,
    schedule TEXT,
    due REAL,
    UNIQUE (member, position)
);

CREATE TABLE drilled_games (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    member INTEGER NOT NULL,
    fingerprint TEXT NOT NULL,
    UNIQUE (member, fingerprint)
);

CREATE TABLE sittings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    member INTEGER NOT NULL,
    state TEXT NOT NULL
);
CREATE INDEX sittings_by_member ON sittings (member);

-- What the buttons under a card need. `id` is the command that the card answered.
CREATE TABLE cards (
    id INTEGER PRIMARY KEY,
    member INTEGER NOT NULL,
    job TEXT NOT NULL,
    made REAL NOT NULL
);
CREATE INDEX cards_by_member ON cards (member);
CREATE INDEX cards_by_age ON cards (made);

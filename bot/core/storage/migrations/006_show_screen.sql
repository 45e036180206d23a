-- What the host has put on screen: see bot/rounds/show.py.
ALTER TABLE shows ADD COLUMN flipped INTEGER NOT NULL DEFAULT 0;
ALTER TABLE shows ADD COLUMN view TEXT;

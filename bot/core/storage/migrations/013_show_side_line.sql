-- The side line that the host is playing on the board, and how many of its moves are made.
ALTER TABLE shows ADD COLUMN side_line TEXT;
ALTER TABLE shows ADD COLUMN side_ply INTEGER NOT NULL DEFAULT 0;

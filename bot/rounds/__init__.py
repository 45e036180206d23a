"""The rules of guess-the-Elo, as values and pure functions: no SQL, clock, wording or I/O."""

"""The rules of guess-the-Elo. No chat types: Discord and shows both drive these."""

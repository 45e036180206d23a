"""Guess-the-Elo on stream, with an overlay and Twitch's chat."""

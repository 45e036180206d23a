"""Reads the terms of a duel as people type them."""

from dataclasses import replace

from bot.features.duels.rules import MOST_GAMES, USUAL_GAMES
from bot.features.rounds.service.round_input import BEST_OF, not_understood, read_options
from bot.features.servers.rules.options import Options
from games.errors import InputError


def parse_duel_options(text: str) -> Options:
    """A number by itself is the number of games."""
    chosen, unread = read_options(text, rounds=rf"{BEST_OF}|\d{{1,2}}(?: games?)?")
    if unread or chosen.keys() - {"rounds", "speed", "site"}:
        raise InputError(
            (f"{not_understood(unread)} " if unread else "")
            + "A duel takes a number of games, a speed and a site, as in: best of 5 blitz lichess."
        )
    options = replace(Options(rounds=USUAL_GAMES), **chosen)
    if not 1 <= options.rounds <= MOST_GAMES:
        raise InputError(f"A duel has 1 to {MOST_GAMES} games.")
    return options

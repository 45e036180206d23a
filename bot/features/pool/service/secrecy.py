"""Keeps a round's answer from anyone who brings the bot its game, or a near copy."""

from bot.core.storage.database import Connection
from bot.features.pool.rules import near_copies
from bot.features.pool.rules.vouching import is_from_its_site
from bot.features.pool.store import exposure, pool, positions
from games.game import Game


def recognise(db: Connection, game: Game, *, queued_in: int | None = None) -> set[str]:
    """The fingerprints of this game and of the pool's games that it is a copy of.

    Any game is known by its positions. One in play, or in that server's queue, is known by its
    moves too.
    """
    originals = pool.originals(db, queued_in)
    return positions.lookalikes(db, game) | near_copies.copied_in(game, originals)


def note_asked_about(db: Connection, game: Game, member: int) -> bool:
    """Whether the game is in play. One that is only queued is not refused, as that would tell.

    A member who has its ratings, or is about to be told the model's guess, is noted.
    """
    fingerprints = recognise(db, game)
    if is_from_its_site(game) and game.ended_at:
        # However alike they are, it cannot have been copied from a round that came after it.
        alike = fingerprints - {game.fingerprint}
        fingerprints -= {each for each in alike if exposure.was_secret_at(db, each, game.ended_at)}
    is_in_play = any(exposure.is_in_play(db, each) for each in fingerprints)
    if game.white.rating or game.black.rating or not is_in_play:
        for each in fingerprints:
            exposure.note_sighting(db, each, member)
    return is_in_play

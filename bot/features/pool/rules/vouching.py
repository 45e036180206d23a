"""What can be believed of a game that a member brought."""

from dataclasses import replace

from games.game import Game, Player
from games.openings import opening_name


def is_from_its_site(game: Game) -> bool:
    """Only a site's own API says when a game ended. One imported to Lichess has no site."""
    return game.ended_at is not None and game.site is not None


def anonymous(game: Game) -> Game:
    """Without any words or links that its sender could have chosen."""
    white, black = (Player(rating=each.rating) for each in (game.white, game.black))
    return replace(
        game,
        white=white,
        black=black,
        opening=opening_name(replace(game, opening=None)),
        lichess_id=None,
        chesscom_path=None,
        occasion=(),
    )

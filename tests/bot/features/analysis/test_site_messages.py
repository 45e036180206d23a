"""What a member is told about the links that the sites hand out, and about their failures."""

from tests.support.samples import rated_game

GAME = rated_game(5, 12, site="chesscom")


async def test_a_shared_chesscom_game_needs_no_name_and_its_names_are_not_kept(club, sites):
    link = sites.add_chesscom(GAME, 123)
    del sites.archives["amberheron5"]
    for text in (
        f"{link}?username=slateotter5",
        f"Check out this #chess game: AmberHeron5 vs SlateOtter5 - {link}",
    ):
        assert "Chess.com blitz" in (await club.ask(club.ann, f"!guess {text}")).content
    assert "link your own" in (await club.ask(club.ann, "!guess last")).content


async def test_each_refusal_names_its_cause(club, sites):
    link = sites.add_chesscom(GAME, 123)
    sites.private_studies.add("Private1")
    for text, cause in {
        f"{link}4?username=slateotter5": "try again shortly",
        "https://www.chess.com/game/coach/5": "against its bots",
        "https://www.chess.com/analysis/game/pgn/3kQv8WmZt2": "press Share",
        "https://lichess.org/study/Private1": "is private",
        "https://lichess.org/broadcast/open/round-1/Round001": "Copy the game's PGN",
    }.items():
        assert cause in (await club.ask(club.ann, f"!guess {text}")).content
    sites.faults = [403]
    assert "blocking" in (await club.ask(club.ann, f"!guess {link} SlateOtter5")).content

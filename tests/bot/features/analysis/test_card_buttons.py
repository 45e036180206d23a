import io
from dataclasses import replace

import chess.pgn
import pytest

from bot.features.analysis.store import KEPT_DAYS
from games.game import Player
from games.pgn.writing import write_pgn
from tests.support.pool import stock
from tests.support.samples import EXAMPLE, rated_game

MOVES = "1. d4 c5 2. Bf4 cxd4 3. Qxd4 Nc6 4. Qa4 e5 5. Bg3 Qg5 6. Nf3 Qc1# 0-1"


@pytest.fixture
async def card(club):
    return await club.ask(club.ann, f'!guess [White "Ann \\"A\\" }}"] [Black "Heron"] {MOVES}')


async def press(member, message, label):
    return (await member.click(message, label=label)).response


async def test_anyone_steps_through_the_review_in_private(club, card):
    step = await press(club.bob, card, "Review")
    assert step.ephemeral and "moment 1 of" in step.content
    for _ in range(4):
        if "Turning point" not in step.content:
            step = await press(club.bob, step, "Moment ▶")
    assert "6. Nf3 allows mate in one: 6…Qc1#" in step.content and "green" in step.content
    assert "allows mate" in step.attachments[0].description
    step = await press(club.bob, step, "Start")
    assert step.content.startswith(("1. d4 is a book move.", "**Book**"))
    assert "1…c5" in (await press(club.bob, step, "▶")).content
    assert "Guessed rating" in club.said("Guessed rating")[0].content


async def test_the_annotated_pgn_is_read_back_by_python_chess(club, card):
    (file,) = (await press(club.ann, card, "Annotated PGN")).attachments
    game = chess.pgn.read_game(io.StringIO((await file.read()).decode()))
    *_, blunder, mate = game.mainline()
    assert not game.errors and mate.board().is_checkmate() and game.headers["Black"] == "Heron"
    assert blunder.nags == {chess.pgn.NAG_BLUNDER} and blunder.eval().black().mate() == 1
    assert "allows mate in one: 6...Qc1#" in blunder.comments[0]
    assert len(blunder.parent.variations) == 2


async def test_accuracy_and_the_other_scales(club, card):
    accuracy = await press(club.bob, card, "Accuracy")
    assert accuracy.ephemeral and accuracy.attachments and "6. Nf3" in accuracy.content
    other = await press(club.bob, card, "Other scale")
    assert other.ephemeral and "Chess.com" in other.content and "Lichess (" in card.content
    assert "FIDE (80% range" in (await press(club.bob, other, "FIDE")).content


async def test_every_button_falls_silent_once_the_game_is_in_a_round(club, database, scorer):
    game = rated_game(plies=30)
    card = await club.ask(club.ann, "!guess", attachments=[("a.pgn", write_pgn(game).encode())])
    step, scales = [await press(club.bob, card, label) for label in ("Review", "Other scale")]
    stock(database, scorer, game)
    await club.start_round()
    pressed = [(card, "Review"), (card, "Annotated PGN"), (step, "Flip"), (scales, "FIDE")]
    for message, label in pressed:
        outcome = await club.bob.click(message, label=label)
        assert "in a round right now" in [outcome.response, *outcome.followups][-1].content


async def test_a_cards_game_goes_with_time_or_with_its_sender(club, card):
    await club.ask(club.bob, f"!guess {MOVES}")
    await club.ann.click(await club.ask(club.ann, "!forget-me"), label="Delete my data")
    assert "no longer have that game" in (await press(club.bob, card, "Review")).content
    assert await club.scalar("SELECT count(*) FROM cards") == 1
    club.skip(KEPT_DAYS * 86400 + 60)
    assert "Send it again" in (await press(club.bob, club.said("Guessed")[1], "Accuracy")).content


async def test_a_game_over_the_board_is_on_fides_scale_and_any_game_can_be(club):
    tags = '[Event "Club championship"] [Site "Leeds ENG"] [Round "3"] '
    await club.manager.send(club.channel, "!settings scale chesscom")
    assert "FIDE (80%" in (await club.ask(club.ann, f"!guess {tags}{MOVES}")).content
    assert (
        "Lichess (80%" in (await club.ask(club.ann, f"!guess scale lichess {tags}{MOVES}")).content
    )
    online = write_pgn(rated_game(plies=20))
    typed = await club.ask(club.ann, f"!guess scale FIDE {online}")
    slashed = await club.ann.slash(club.channel, "guess", game=online, scale="fide")
    assert "FIDE (80%" in typed.content and slashed.response.content == typed.content


async def test_the_board_is_seen_from_the_linked_members_side(club, sites):
    sites.users["heron"] = {"username": "Heron"}
    await club.ask(club.ann, "!link lichess heron")
    files = [("a.pgn", write_pgn(replace(EXAMPLE, site="lichess", black=Player("HERON"))).encode())]
    own, others = [
        await club.ask(each, "!guess", attachments=files) for each in (club.ann, club.bob)
    ]
    assert own.content == others.content and "played like" in own.content
    assert await own.attachments[0].read() != await others.attachments[0].read()

import io
import re
from dataclasses import replace

import chess.pgn
import pytest
from PIL import Image

from bot.features.analysis.service import levels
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


async def why_not(member, message, move):
    form = await member.click(message, label="Why not…?")
    return await member.submit_modal(form, {"move": move})


async def test_anyone_steps_through_the_review_in_private(club, card):
    step = await press(club.bob, card, "Review")
    assert step.ephemeral and "moment 1 of" in step.content
    for _ in range(4):
        if "Turning point" not in step.content:
            step = await press(club.bob, step, "Moment ▶")
    step = await press(club.bob, step, "Show answer")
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
    line = await press(club.bob, await press(club.bob, card, "Review"), "Why?")
    stock(database, scorer, game)
    await club.start_round()
    assert "in a round right now" in (await why_not(club.bob, step, "a3")).followups[0].content
    pressed = [(card, "Review"), (card, "Annotated PGN"), (step, "Flip"), (scales, "FIDE")]
    pressed += [(step, "Why?"), (line, "Move by move")]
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


async def test_a_game_with_no_guess_is_reviewed_at_the_members_level(club, sites, monkeypatch):
    monkeypatch.setattr(levels, "_LONGEST_WAIT", 60)
    perfs = {"blitz": {"rating": 900, "games": 80}, "rapid": {"rating": 1300, "games": 20}}
    sites.users["heron"] = {"username": "Heron", "perfs": perfs}
    await club.ask(club.ann, "!link lichess heron")
    short = "1. f3 e5 2. g4 Qh4# 0-1"
    for member, moves in ((club.ann, short), (club.ann, MOVES), (club.bob, short)):
        await club.ask(member, f"!guess {moves}")
    query = "SELECT json_extract(job, '$.level') FROM cards ORDER BY id"
    kept = await club.app.database.run(lambda db: db.execute(query).fetchall())
    assert [level for (level,) in kept] == [900, None, None]


async def at_the_blunder(club, card):
    step = await press(club.bob, card, "Review")
    while "Turning point" not in step.content:
        step = await press(club.bob, step, "Moment ▶")
    return step


@pytest.mark.parametrize(("tag", "asks"), [("White", True), ("Event", True), ("Black", False)])
async def test_a_slip_asks_for_the_better_move_unless_it_was_the_opponents(club, sites, tag, asks):
    sites.users["heron"] = {"username": "Heron"}
    await club.ask(club.ann, "!link lichess heron")
    step = await at_the_blunder(club, await club.ask(club.ann, f'!guess [{tag} "Heron"] {MOVES}'))
    assert "6. Nf3 allows mate" in step.content
    assert ("Can you find" in step.content, "green" in step.content) == (asks, not asks)


async def test_the_better_move_shows_only_when_asked_for(club, card):
    asked = await at_the_blunder(club, card)
    assert "Better was" not in asked.attachments[0].description
    assert "Better was" not in (await press(club.bob, asked, "Why?")).content
    asked = await at_the_blunder(club, card)
    hidden = await asked.attachments[0].read()
    shown = await press(club.bob, asked, "Show answer")
    assert "Better was" in shown.content and await shown.attachments[0].read() != hidden
    assert "green the better one" in (await press(club.bob, shown, "Flip")).content


async def test_why_and_better_play_their_lines_animated_or_move_by_move(club, card):
    why = await press(club.bob, await at_the_blunder(club, card), "Why?")
    assert why.content.endswith("The line: 6. Nf3 Qc1#")
    assert Image.open(io.BytesIO(await why.attachments[0].read())).n_frames == 3
    first = await press(club.bob, why, "Move by move")
    assert first.attachments[0].description == "The board after 6. Nf3."
    last = await press(club.bob, first, "▶")
    assert last.attachments[0].description == "The board after 6. Nf3 Qc1#."
    better = await press(club.bob, last, "Better")
    assert better.content.startswith("**Instead of 6. Nf3**") and "Qc1#" not in better.content
    assert "6. Nf3 allows" in (await press(club.bob, better, "Back to the game")).content


async def test_why_not_answers_a_members_own_move(club, card):
    step = await press(club.bob, await at_the_blunder(club, card), "Show answer")
    better = re.search(r"Better was 6\. (\w+)|6\. (\w+) was the only", step.content)
    assert "illegal" in (await why_not(club.bob, step, "Qh8")).followups[0].content
    tried = (await why_not(club.bob, step, "h2 h3")).response
    assert tried.content.startswith("**Your 6. h3??**") and tried.content.endswith("6. h3 Qc1#")
    stepped = await press(club.bob, tried, "Move by move")
    assert stepped.attachments[0].description == "The board after 6. h3."
    sound = (await why_not(club.bob, stepped, better[1] or better[2])).response
    assert sound.content.startswith("**Your 6. ") and "?" not in sound.content

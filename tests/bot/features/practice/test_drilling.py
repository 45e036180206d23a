"""Drills as a member meets them, with the real engine."""

import io
import json
from dataclasses import replace

import chess.pgn
import pytest

from bot.features.practice.messages import export
from bot.features.practice.rules import DAY
from games.game import Player
from games.pgn import read_game
from games.pgn.writing import write_pgn
from models.practice.habits import Lapse, Position
from tests.support.pool import stock
from tests.support.processes import until
from tests.support.samples import rated_game
from workers.jobs import DrillJob, SurveyJob


def otters(seed, text, side):
    moves = read_game(text).moves
    return rated_game(seed, len(moves), moves=moves, evals=False, **{side: Player("Otter", 1200)})


LEGALS_MATE = otters(
    1, "1. e4 e5 2. Nf3 d6 3. Bc4 Bg4 4. Nc3 g6 5. Nxe5 Bxd1 6. Kxd1 dxe5 7. d3 Nf6 0-1", "white"
)
FREE_BISHOP = otters(
    2, "1. e4 e6 2. d4 d6 3. Bg5 Be7 4. Be3 Nf6 5. Nc3 O-O 6. Nf3 Nc6 1-0", "black"
)


@pytest.fixture
async def otter(club, sites):
    sites.users["otter"] = {"username": "Otter", "perfs": {"blitz": {"games": 9, "rating": 1200}}}
    await club.ask(club.ann, "!link lichess otter")
    return club.ann


class Board:
    """The one private message of a sitting."""

    def __init__(self, member, opened):
        self.member, self.message = member, opened.response

    async def press(self, *labels):
        for label in labels:
            result = await self.member.click(self.message, label=label)
        return result

    @property
    def text(self):
        return self.message.content


async def test_a_linked_member_drills_a_combination_with_one_thumb(club, sites, otter):
    sites.add(LEGALS_MATE)
    offer = await club.ask(otter, "!puzzle")
    board = Board(otter, await otter.click(offer, label="Practise"))
    assert board.message.ephemeral and "You went wrong here, after 5…Bxd1" in board.text
    assert "White to play. White: king e1" in board.message.attachments[0].description
    await board.press("♘ e5", "Nxg6")
    assert board.text.startswith("❌ 6. Nxg6") and "Bxf7" not in board.text
    await board.press("Try again", "Hint", "Hint")
    assert "There is a mate" in board.text and "bishop on c4" in board.text
    await board.press("♗ c4", "Bxf7")
    assert "The reply is 6…Ke7" in board.text
    refused = await otter.submit_modal(await board.press("Type it"), {"move": "Nd6"})
    assert "illegal" in refused.response.content
    await otter.submit_modal(await board.press("Type it"), {"move": "c3 d5"})
    assert "forces mate in 2" in board.text and "you played 6. Kxd1" in board.text
    assert "of your level find it" in board.text and "comes back" in board.text
    await board.press("Next ▶")
    assert "Streak: 1 day" in board.text
    assert "Nothing is due" in (await otter.slash(club.channel, "practice")).response.content

    await board.press("Remind me")
    club.skip(DAY + 1)
    await until(lambda: "1 drill to repeat" in otter.user.dm_channel.last_message.content, 30)
    again = await otter.slash(club.channel, "practice")
    assert "met this one before" in again.response.content


async def test_try_again_under_a_card_needs_no_account_but_not_a_game_in_a_round(
    club, database, scorer
):
    assert "/link" in (await club.bob.slash(club.channel, "practice")).response.content
    await club.bob.send(club.channel, f"!review {write_pgn(FREE_BISHOP)}")
    card = await club.hears("Guessed rating")
    board = Board(club.bob, await club.bob.click(card, label="Try again"))
    assert "Black went wrong here" in board.text and "Qxg5" not in board.text
    await board.press("♕ d8", "Qxg5")
    assert "**Right.** 3…Qxg5 wins a bishop" in board.text
    assert "comes back" in board.text, "the card showed this answer, so it is not yet learnt"
    stock(database, scorer, FREE_BISHOP)
    await club.start_round()
    assert "round" in (await club.bob.click(card, label="Try again")).response.content


async def test_try_again_takes_the_opponents_mistake_where_the_member_made_none(club, otter):
    moves = read_game("1. e4 e6 2. d4 d6 3. Bg5 Qxg5 4. Nf3 Qd8 5. Nc3 Nf6 0-1").moves
    game = replace(FREE_BISHOP, moves=moves, clocks=None)
    await otter.send(club.channel, f"!guess {write_pgn(game)}")
    opened = await otter.click(await club.hears("Guessed rating"), label="Try again")
    assert "White went wrong here" in opened.response.content


async def test_a_finding_from_an_attached_file_has_a_button_that_drills_it(club):
    games = (FREE_BISHOP, replace(FREE_BISHOP, moves=FREE_BISHOP.moves[:10], clocks=None))
    pgn = "".join(map(write_pgn, games)).encode()
    await club.bob.send(club.channel, "!progress otter", attachments=[("games.pgn", pgn)])
    answer = await club.hears("What cost the most")
    assert "Otter missed free pieces in 2 of 2 chances." in answer.content
    drill = await club.bob.click(answer, label="Drill: taking free pieces")
    assert "went wrong here, after 3. Bg5" in drill.response.content


def test_a_drill_is_written_as_json_and_as_a_studys_chapter(scorer):
    lapses = scorer.run(SurveyJob(game=LEGALS_MATE, side=True)).showing.lapses
    drill = scorer.run(DrillJob(lapse=lapses[-1])).drill
    told = json.loads(json.dumps(export.as_json(drill, LEGALS_MATE)))
    assert (told["played"], told["answers"]) == ("e1d1", ["c4f7"])
    chapter = chess.pgn.read_game(io.StringIO(export.as_pgn(1, drill, LEGALS_MATE)))
    assert chapter.board().fen() == told["fen"] == LEGALS_MATE.board(10).fen()
    assert [each.uci() for each in chapter.mainline_moves()] == told["line"]
    assert "forces mate in 2" in chapter.end().comments[0] and not chapter.variations[0].comments
    assert (
        told["opponent"] == LEGALS_MATE.black.name and told["opponent"] in chapter.headers["Event"]
    )
    assert [each.san() for each in chapter.variations] == ["Bxf7+", "Kxd1"]


def test_an_answer_that_only_a_short_search_likes_is_not_listed(scorer):
    position = Position("3r3k/1pp3p1/5n1p/1pq1p3/4P3/NQPn1N1P/PP3PP1/4R1K1 w - - 4 23")
    drill = scorer.run(DrillJob(lapse=Lapse(44, position, "b3b5", 30, 5), insist=True)).drill
    assert drill.answers[0] in ("e1f1", "e1e2") and "e1e3" not in drill.answers

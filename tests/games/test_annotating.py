"""Our remarks beside a coach's own."""

import io
from dataclasses import replace

import chess.pgn
import pytest

from games.game import Eval
from games.pgn import lines_of, read_game
from games.pgn.annotating import Remark, annotated, as_written
from games.pgn.reader import game_from_sheet
from games.pgn.splitting import scoresheets, sheets_with_text

COACHED = """[Event "The \\"Heron\\" Open"]
[White "Pupil, Anna"]
[ECO "C50"]
[Annotator "Coach"]
[WhiteFideId "1234"]

{Watch the f7 square.} 1. e4! {[%clk 1:30:00] [%cal Ge2e4] Good.} e5 $10 2. Nf3 ; develops
Nc6 (2... d6 {Philidor} (2... Zz9 {a slip}) 3. d4 $14) {Now the bishop:} 3. Bc4 Nd4?! +=
4. Nxe5 (4. Nxd4 exd4 5. O-O) 4... Qg5 {Two
lines (and ½).} 0-1 {She resigned too soon.}
"""
REMARKS = {
    5: Remark("Mistake. 3…Nd4 loses time.", "?", {"better": ["g8f6", "d2d3"]}),
    6: Remark("Blunder.", "??", {"better": ["f3d4", "e5d4"], "why it fails": ["f3e5", "d8g5"]}),
}


def annotate(text, remarks=REMARKS, made_by="1"):
    game = read_game(text)
    game = replace(game, evals=(Eval(cp=20),) * len(game.moves))
    return annotated(next(scoresheets(lines_of(text))), game, "A short game.", remarks, made_by)


def test_the_coachs_work_is_kept_and_ours_is_told_apart():
    written = annotate(COACHED)
    assert set(COACHED.splitlines()[:5]) - set(written.splitlines()) == {'[Annotator "Coach"]'}
    assert '[Annotator "Coach, guesselo"]' in written
    assert " ".join(written.partition("\n\n")[2].replace("{[%eval 0.20]}", "").split()) == (
        "{Watch the f7 square.} {[guesselo: A short game.]} "
        "1. e4 $1 {[%clk 1:30:00] [%cal Ge2e4] Good.} 1... e5 $10 2. Nf3 { develops} "
        "2... Nc6 (2... d6 {Philidor} (2... Zz9 {a slip}) 3. d4 $14) {Now the bishop:} 3. Bc4 "
        "3... Nd4 $6 $14 {[%eval 0.20] [guesselo: Mistake. 3...Nd4 loses time.]} "
        "(3... Nf6 4. d3 {[guesselo: better]}) "
        "4. Nxe5 $4 {[%eval 0.20] [guesselo ??: Blunder.]} (4. Nxd4 exd4 5. O-O) "
        "(4. Nxe5 Qg5 {[guesselo: why it fails]}) "
        "4... Qg5 {Two lines (and ½).} {She resigned too soon.} 0-1"
    )


def test_twice_changes_nothing_and_a_new_review_takes_the_old_ones_place():
    once = annotate(COACHED)
    assert annotate(once, {}) == once
    assert annotate(annotate(once, {0: Remark("Other.", "?!")}, "2")) == once


def test_what_the_coach_writes_among_our_remarks_stays():
    edited = annotate(COACHED).replace("Blunder.]", "Blunder.] Count!").replace("4. d3", "4. d3 $1")
    again = annotate(edited, {}, "2")
    assert "Count!" in again and "(3... Nf6 4. d3 $1" in again
    assert not any(ours in again for ours in ("Blunder", "$4", "why it fails"))


def test_the_games_own_evals_are_left_alone():
    written = annotate(annotate("1. e4 {[%eval 0.31]} e5 2. Nf3 Nc6 3. Bc4 Nd4 *", {}), {}, "2")
    assert read_game(written).evals == (Eval(cp=31), *[None] * 5)


@pytest.mark.parametrize(
    "text",
    [
        "{Stunde 3} 1. e4 e5 2. Sf3 (2. Lc4 {Lc4 ist gut} Sf6) Sc6 3. Lc4 Sd4 4. Aufgabe",
        "{Stunde 3} 1. e4 e5 2. ♘f3 [2. ♗c4 {Lc4 ist gut} ♞f6] ♞c6 3. ♗c4 ♞d4 4. -- 0-1",
    ],
)
def test_other_notation_becomes_pgn_that_any_program_reads(text):
    game = chess.pgn.read_game(io.StringIO(annotate(text, {})))
    side_line = game.next().next().variations[1]
    assert not game.errors and (game.headers["Result"], game.comments[0]) == ("0-1", "Stunde 3")
    assert (side_line.san(), side_line.comments) == ("Bc4", ["Lc4 ist gut"])


def test_a_game_that_cannot_be_read_is_handed_back():
    broken = COACHED.replace("3. Bc4", "3. Bc5").removesuffix(" {She resigned too soon.}\n")
    assert broken.partition("\n\n")[2] in as_written(next(scoresheets(lines_of(broken))))


@pytest.mark.parametrize(
    ("after", "kept"),
    [
        ("\n\n{Homework:\n\nthis ending.}\n", "{Homework:\n\nthis ending.}"),
        ("\n; see me\n{Try 1. d4 d5 2. c4 e6 3. Nc3 Nf6}", "{ see me} {Try 1. d4 d5"),
        (" (2... d6 {solid}) $14", "$14 (2... d6 {solid})"),
    ],
)
def test_what_a_coach_wrote_after_the_result(after, kept):
    game = '[White "Anna"]\n\n1. e4 e5 2. Nf3 Nc6 1-0'
    first, second = scoresheets(lines_of(f"{game}{after}\n\n{game}"))
    written = annotated(first, read_game(game), "", {}, "1")
    assert kept in written and "{" not in second.movetext


def test_a_comment_that_opens_the_next_game():
    text = "1. e4 e5 2. Nf3 Nc6 1-0\n\n{Round\ntwo} 1. d4 d5\n2. c4 e6 0-1"
    assert [len(sheet.moves) for sheet in scoresheets(lines_of(text))] == [4, 4]


@pytest.mark.parametrize(
    "text",
    [
        "Lesson 3: the Italian.\n\nAnna, see what f7 does here!",
        "1. d4 d5 2. c4 e6 3. Nc3 Nf6",
        "Warm-up: 1. d4 d5 2. c4 and so on.",
        "Bb5 was better, as 2. Nf3 shows.",
    ],
)
def test_what_stands_between_the_games_stays_there(text):
    def written(file):
        sheets = sheets_with_text(lines_of(file))
        return "".join(annotated(each, game_from_sheet(each), "", {}, "1") for each in sheets)

    game = '[White "Anna"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5'
    prose = "Homework for Monday." if text[0] == "1" else text
    once = written(f"{text}\n\n{game} 1-0\n\n{prose}\n\n{game}\n\nThat is all.\n")
    assert once.startswith(f"{text}\n\n[Event") and f"1-0\n\n{prose}\n\n[Event" in once
    assert once.endswith("*\n\nThat is all.\n\n") and written(once) == once

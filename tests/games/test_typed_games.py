"""One game as people type it, keep it in a spreadsheet, or copy it from an analysed page."""

import zlib
from contextlib import suppress
from itertools import cycle

import chess
import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.errors import InputError
from games.pgn import read_game, read_games
from tests.support.samples import random_moves

SANS = "e4 e5 Nf3 Nc6 Bc4 Bc5 d3 Nf6 O-O O-O Bg5 h6 Bxf6 Qxf6 d4 exd4".split()  # noqa: SIM905
GAME = read_game(" ".join(SANS))
LONG = [board.lan(move) for board, move in GAME.replay()]


def rows(form, words=SANS, asides=("",)):
    """`form` takes the number n, the moves w and b, and an aside x and y for each."""
    aside = cycle(asides)
    return "".join(
        form.format(n=n, w=w, b=b, x=next(aside), y=next(aside))
        for n, (w, b) in enumerate(zip(words[::2], words[1::2], strict=True), 1)
    )


def long(dash, capture=" x "):
    return [
        each if "O" in each else each.replace("x", "!").replace("-", dash).replace("!", capture)
        for each in LONG
    ]


def side_by_side(form, gap):
    lines = rows(form + "\n").splitlines()
    blank = [form.format(n=n, w="", b="") for n in (9, 10)]
    return "\n".join(gap.join(pair) for pair in zip(lines[:5], lines[5:] + blank, strict=True))


MOVES = rows("{n}. {w} {b} ")
SIGNED, UNSIGNED = (
    ("+0.3", "-0.1", "0.0", "−1.2", "#3", "#-2", "+12"),
    ("0.5", "1.00", "-0.25", "0"),
)
EVALS = [
    *(rows("{n}\n{w}\n{x}\n{b}\n{y}\n", asides=each) for each in (SIGNED, UNSIGNED)),
    *(rows("{n}. {w} {x} {b} {y} ", asides=each) for each in (SIGNED, UNSIGNED)),
    rows("{n}. {w} {x} {b} {y}\n", asides=("+0,30", "M3", "-M2", "0,00", "+0.31/18", "=0.00")),
    rows("{w} {x} {b} {y} ", asides=SIGNED),
    rows("{n}. {w}{x} {b}{y}\n", asides=("+0.3", "-0.1")),
    rows("{n}. {w} [{x}] {b} ({y})\n", asides=SIGNED),
    rows("{n}. {w} {b} {x} {y}\n", asides=SIGNED),
    rows("{n}. {w} {x} {b} {y}\n", asides=("Book", "Best", "Blunder -2.1", "+0.3 Good")),
    rows("{n}. {w} {x} 2:58 {b} {y} 12s\n", asides=SIGNED),
    rows("{n}. {w} {x} {b} {y}\n", asides=("54%", "+ 0.3", "Mate in 3")),
    rows("{n}{w}{x}{b}{y}", asides=("+0.3", "-0.1", "0.0"))[:-4],
    MOVES.replace("Bg5", "Bg5 +0.4"),
    rows("{n}\n{w}\n{x}\n{b}\n{y}\n", asides=("+30cp", "-12 cp", "±0.3", "-.1", "+0.312 d20")),
    rows("{n}. {w} (eval: {x}) {b} = {y}\n", asides=UNSIGNED),
    rows("{n}. {w}: {x}; {b} <{y}>; ", asides=SIGNED),
    rows("{n}.\n{w}\n{b}\n{x}\n{y}\n", asides=UNSIGNED),
    rows("{n}. {x} {w} {y} {b}\n", asides=SIGNED),
    rows("{n}\n{w}\n{x}\n{b}\n{y}\n", asides=SIGNED).replace(
        "\nh6", "\nInaccuracy. c3 was best.\n6.c3 d6 7.h3\n6\n...\nh6"
    ),
    *(
        rows(form, asides=("30", "1", "2", "-15", "0", "3", "120", "#3"))
        for form in (
            "{n}. {w} {x} {b} {y} ",
            "{n}\n{w}\n{x}\n{b}\n{y}\n",
            "{n}. {w} {b} {x} {y}\n",
            "{n} {w} {b} {y}\n",
        )
    ),
]
TABLES = [
    *("Move,White,Black\n".replace(",", d) + rows("{n},{w},{b}\n".replace(",", d)) for d in ",;\t"),
    *(
        rows(form)
        for form in ("{n},{w},{b}\n", "{w};{b}\n", '"{n}.","{w}","{b}"\n', "{n}.0,{w},{b},,\n")
    ),
    "sep=;\nClub night, round 3;;\n;;\nZug;Weiß;Schwarz\n"
    + rows("{n};{w};{b}\n;;\n")
    + "9;;\n10;;\n",
    "White,Black\n" + rows("{w},{b}\n").replace("O-O", "'0-0"),
    "No,Black,White\n" + rows("{n},{b},{w}\n"),
    "#,White,Eval,Black,Eval\n" + rows("{n},{w},{x},{b},{y}\n", asides=UNSIGNED),
    "#,White,Secs,Black,Secs\n" + rows("{n},{w},{x},{b},{y}\n", asides=("3", "12", "4")),
    "#,White,Best,Black,Best\n" + rows("{n},{w},a3,{b},a6\n"),
    "#,White,Black,Notes\n" + rows("{n},{w},{b},{x}\n", asides=("", "", '"a3, or\nh3 first"')),
    "Move,Side,SAN\n" + rows("{n},White,{w}\n{n},Black,{b}\n"),
    "Ply,Move\n" + "".join(f"{ply},{san}\n" for ply, san in enumerate(SANS, 1)),
    "Ply,UCI\n" + "".join(f"{ply},{uci}\n" for ply, uci in enumerate(GAME.moves, 1)),
    "SAN,UCI\n" + "".join(f"{san},{uci}\n" for san, uci in zip(SANS, GAME.moves, strict=True)),
    "Ply,From,To\n" + "".join(f"{n},{m[:2]},{m[2:]}\n" for n, m in enumerate(GAME.moves, 1)),
    rows("{n}. {w}, {b}.\n"),
    "Move,Played\n" + rows("{n},{w} {b}\n"),
    f"White,{','.join(SANS[::2])}\nBlack,{','.join(SANS[1::2])}",
    "| # | White | Black |\n|---|:--|--|\n" + rows("| {n} | {w} | {b} |\n"),
    side_by_side("{n},{w},{b}", ",,"),
    side_by_side("{n}. {w} {b}", "    "),
]
DASHES = [
    *(
        rows(f"{{n}}. {{w}}{dash}{{b}}\n")
        for dash in (" - ", " -- ", " : ", " – ", " — ", "-", "–", "- ", " -")
    ),
    *(rows(f"{{n}}. {{w}}{dash}{{b}}\n") for dash in ("/", " --- ", "\xa0-\xa0")),
    rows("Move {n}: {w} - {b}\n"),
    rows("{n}. White: {w} Black: {b}\n"),
    rows("{n}. {w} - {b}, "),
    rows("{n} - {w} - {b}\n"),
    rows("{n}. {w} {b} - "),
    " - ".join(SANS),
    *(rows("{n}. {w} {b}\n", long(dash)) for dash in (" - ", " – ", " -> ", "→", " to ", "- ")),
    rows("{n}. {w} {b}\n", long(" ", " ")),
    rows("{n}. {w} {b}\n", long(" - ", " : ")).replace("O-O", "0 - 0"),
    rows("{n}. {w} - {b}\n", long(" - ")),
    rows("{n}. {w} - {b}\n", LONG),
    " ".join(long(" - ")),
    *(rows("{n}. {w} {b}\n", words).upper() for words in (LONG, long(" - "), SANS)),
    MOVES.replace("x", " x "),
    MOVES.replace("N", "N ").replace("B", "B ").replace("Q", "Q "),
    MOVES.replace("Nf3", "N f3"),
]


@pytest.mark.parametrize(
    "text", EVALS + TABLES + DASHES, ids=lambda text: f"{zlib.crc32(text.encode()):x}"
)
def test_the_moves(text):
    games = list(read_games(text))
    assert [getattr(game, "moves", game) for game in games] == [GAME.moves], text
    assert (games[0].result, games[0].notes) == ("*", ())
    assert read_game(f"my game:\n{text}\n1-0").result == "1-0", text


@given(
    st.integers(0, 10**6),
    st.sampled_from(["{n}. {w} - {b}\n", "{n};{w};{x};{b};{y}\n", "{n}\n{w}\n{x}\n{b}\n{y}\n"]),
    st.booleans(),
)
def test_any_game(seed, form, is_long):
    moves, board, words = random_moves(seed, 70).move_stack, chess.Board(), []
    for move in moves:
        words.append(
            board.lan(move).replace("-", " - ").replace("x", " x ")
            if is_long and not board.is_castling(move)
            else board.san(move)
        )
        board.push(move)
    assert read_game(rows(form, words, SIGNED)).moves == tuple(move.uci() for move in moves)


def test_a_table_of_two_games():
    table = "Move,White,Black\n" + rows("{n},{w},{b}\n")
    assert [game.moves for game in read_games(f"{table}\n{table}")] == [GAME.moves] * 2


def test_a_table_gives_its_players_result_and_clocks():
    head = "White,Ann\nBlack,Bob\nWhite Elo,1500\nTime control,180+0\nNo,White,Time,Black,Time\n"
    game = read_game(head + rows("{n},{w},2:5{n},{b},2:4{n}\n") + "Result,0-1\n")
    assert (game.white.name, game.white.rating, game.black.name) == ("Ann", 1500, "Bob")
    assert (game.moves, game.result, game.clocks[:2], game.notes) == (
        GAME.moves,
        "0-1",
        (171, 161),
        (),
    )


@pytest.mark.parametrize(
    ("ending", "plies", "result"),
    [
        *(
            (each, 16, "0-1")
            for each in ("9. Resigns", "9. resigned.", "9. Res.", "resigns", "9.Aufgabe")
        ),
        *(
            (each, 17, "1-0")
            for each in ("9. a3 Resigns", "9. a3 9... abandonne", "9. a3 Resigns 1-0")
        ),
        *(
            (each, 16, "1-0")
            for each in ("9. Black resigns", "and White won.", "9. 1-0", "9. Resigns 1-0")
        ),
        *(
            (each, 16, "1/2-1/2")
            for each in ("9. Draw agreed", "9. Remis", "9. -- {[%playeraction draw accept]}")
        ),
        *((f"9. {null} 0-1", 16, "0-1") for null in ("--", "Z0", "0000", "null", "-- --", "—")),
        ("9. a3 -- {[%playeraction resign]}", 17, "1-0"),
        ("9. -- {White resigns} 0-1", 16, "0-1"),
        ("9. -- { [%clk 0:01:00] [%playeraction resign] }", 16, "0-1"),
        *((f"9. a3{dash}Resigns", 17, "1-0") for dash in (" -- ", " - ", " – ", "-", " : ")),
        *((f"9. {who} resigns", 16, "0-1") for who in ("Anna", "Anna Black", "Müller, Éva")),
        *((f"9. a3 {each}", 17, "1-0") for each in ("Bob resigned.", "- Bob lost on time")),
        ("\nAnna resigned", 16, "*"),
        ("9. Draw by insufficient material", 16, "1/2-1/2"),
        *((f"9. {each}", 16, "0-1") for each in ("Resigns -", "Resigns gg", "concedes")),
        ("\nWhite resigned • Black is victorious", 16, "0-1"),
        ("9. Resigns\nwhat elo am I?", 16, "0-1"),
        *((each, 16, "0-1") for each in ("9. (resigns)", "{White resigns}", "9. Time")),
        ("9. a3 and Black resigned, as mate follows", 17, "1-0"),
        ("9. a3 and resigned", 17, "*"),
        ("9. a3 -", 17, "*"),
        *(
            (each, 16, "*")
            for each in ("\nshould White resign?", "\nI resigned", "\ndraw?", "\nwhite won a pawn")
        ),
    ],
)
def test_how_a_game_ends(ending, plies, result):
    game = read_game(MOVES + ending)
    assert (len(game.moves), game.result, game.may_be_cut) == (plies, result, False)


def test_a_loss_on_time_and_the_clock_of_a_null_move():
    assert read_game(f"{MOVES} 9. White lost on time").ending == "time"
    assert read_game(f"{MOVES} 9. -- {{[%clk 0:01:00]}} 0-1").clocks is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (MOVES.replace("Nf6", "--"), "null move"),
        (MOVES.replace("Nf6", "-"), "null move"),
        (f"{MOVES} 9. White resigns 1-0", "say 0-1"),
        (rows("{n},{w},{b}\n").replace("8,d4", "8,"), "null move"),
        (rows("{w},{b}\n").replace("d3,Nf6", "d3,"), "null move"),
        (rows("{n},{w},{b}\n").replace("6,Bg5,h6\n", ""), "jump"),
        (rows("{n},{w},{b}\n").replace("O-O,O-O", "00-Jan,O-O"), "Jan"),
        (rows("{n}. {w} - {b}\n").replace(" - Nf6", " -"), "jump"),
        (rows("{n}\n{w}\n{x}\n{b}\n{y}\n", asides=("Buchzug", "0.5ish")), "Buchzug"),
        (rows("{n}\n{w}\n0.5\n{b}\n")[:14] + rows("{n}\n{w}\n{b}\n")[8:], "more moves follow"),
    ],
    ids=lambda text: f"{zlib.crc32(text.encode()):x}",
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        read_game(text)


def test_a_name_in_the_tags_says_who_resigned():
    tags = '[White "Pupil, Anna"]\n[Black "Bob"]\n\n'
    assert read_game(f"{tags}{MOVES} 9. a3 Anna resigns").result == "0-1"
    assert read_game(f"{tags}{MOVES}\nBob resigned.").result == "1-0"


def test_a_b_in_capitals_may_be_a_file():
    game = read_game("1. NG1-F3 NG8-F6 2. B2-B4 A7-A5 3. B4XA5 B7-B6 4. BC1-B2 B8-C6")
    assert game.moves[2:] == ("b2b4", "a7a5", "b4a5", "b7b6", "c1b2", "b8c6")
    with pytest.raises(InputError, match="two ways"):
        read_game("1. D4 E6 2. NC3 BB4 3. BD2 BXC3 4. BXC3 D5")


@pytest.mark.parametrize("end", ["1-0", "0:1", "½-½", "*", "1.0-0.0"])
@pytest.mark.parametrize(
    "form",
    [
        "{n}. {w} {x} {b} {y} ",
        "{n}. {w} {x}\n{b} {y}\n",
        "{n}. {w} {x}\n{n}... {b} {y}\n",
        "{n}\n{w}\n{x}\n\n{b}\n{y}\n",
        "{n}. {w} {x} (even) so {b} {y}\n",
        "{w} {x} {b} {y} ",
    ],
)
def test_moves_after_what_looks_like_a_result_are_never_dropped(form, end):
    for ply in (0, 1, 13):
        for others in ("", "+0.3", end):
            text = rows(form, asides=[end if each == ply else others for each in range(16)])
            with suppress(InputError):
                assert read_game(text).moves == GAME.moves, text


@pytest.mark.parametrize(
    "after",
    [
        "Bb5 was better",
        "5. c3",
        "I feared 9. e5 Qxe5 10. Re1",
        "{9. e5 Qxe5 10. Re1}",
        "d4 d5 c4 e6 Nc3 Nf6 0-1",
        "Game 2\n1. d4 d5 2. c4 e6 3. Nc3 Nf6 4. Bg5 Be7 0-1",
    ],
)
def test_what_may_follow_a_real_result(after):
    assert read_game(f"{MOVES} 0-1\n{after}").moves == GAME.moves

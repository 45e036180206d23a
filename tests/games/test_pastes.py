"""One game, in each way that chat, web pages, links and scoresheets bring it."""

import html
import json
import re
import zlib
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.errors import InputError
from games.game import Game
from games.pgn import read_game, read_games

MOVES = (
    "1. e4 Nf6 2. e5 d5 3. exd6 Nc6 4. dxc7 e5 5. cxd8=Q+ Kxd8 6. Nf3 Bd6 7. Bc4 Ke7 "
    "8. d3 h6 9. O-O Bg4 10. h3 Bxf3 11. gxf3 Nd4"
)
TAGS = '[Event "Live Chess"]\n[White "Ann"]\n[Result "1-0"]\n[TimeControl "600"]\n\n'
PGN = f"{TAGS}{MOVES} 1-0"
PAIRS = re.split(r" ?\d+\. ", MOVES)[1:]
BARE = " ".join(PAIRS)
GAME = read_game(PGN)


@pytest.mark.parametrize(
    "text",
    [
        *(MOVES.replace("exd6", form) for form in ("exd6ep", "exd6e.p.", "exd6 e.p.", "exd6(ep)")),
        *(MOVES.replace("exd6", form) for form in ("ed", "exd", "xd6", "ed6", "e:d6", "e:d")),
        *(MOVES.replace("=Q", form) for form in ("(Q)", "Q", "/Q", "=q", " = Q", "=(Q)", "=♕")),
        *(MOVES.replace("Kxd8", form) for form in ("K:d8", "Kd8:", "Kd8", "K×d8", "KXd8")),
        *(
            MOVES.replace("Bd6", f"Bd6 {sign}")
            for sign in ("D", "+= D", "N", "⇆", "=∞", "+--", "(D)")
        ),
        *(MOVES.replace("Bd6", f"Bd6{sign}") for sign in ("N", "!?N", "⩲", "+/-", "💀")),
        *(MOVES.replace("Bd6", f"Bd6{aside}") for aside in ("²", " µ", " [6... Bg4 7. h3]")),
        *(MOVES.replace("O-O", form) for form in ("00", "0 - 0", "O - O", "0-O")),
        *(MOVES.replace(".", mark) for mark in ("-", ":", " -")),
        MOVES.replace("Q+", "Q ch"),
        "".join(f"{number}.\n{pair}\n1.2s\n14s\n" for number, pair in enumerate(PAIRS, 1)),
        MOVES.replace(" ", ""),
        MOVES.replace(" ", "").replace(".", ""),
        MOVES.replace(" ", "\n").replace(".", ""),
        MOVES.replace(" ", "\t"),
        "\n".join(f"1. {pair}" for pair in PAIRS),
        " ".join(f"1. {pair}" for pair in PAIRS),
        MOVES.replace(" 5.", "\n2.").replace(" 9.", "\n3."),
        MOVES.replace(" 5.", "\n1.").replace(" 9.", "\n1."),
        MOVES.replace(" 5.", " 2.").replace(" 9.", " 3."),
        "\n".join(f"{ply}. {move}" for ply, move in enumerate(BARE.split(), 1)),
        "\n".join(
            f"| {number} | {pair.replace(' ', ' | ')} |" for number, pair in enumerate(PAIRS, 1)
        ),
        f"https://lichess.org/analysis/pgn/{BARE.replace(' ', '_')}?color=black",
        f"see <https://lichess.org/analysis/pgn/{quote(MOVES)}#12> please",
        f"lichess.org/analysis/pgn/{quote_plus(MOVES)}",
        f"https://www.chess.com/analysis?tab=analysis&pgn={quote_plus(PGN)}&flip=true",
        f"https://lichess.org/paste?pgn={quote(MOVES)}",
        f"{MOVES}\n\n10 min game, what elo am i?",
        f"{MOVES}\n1500 or so?",
        f"{MOVES} 3+2 blitz btw",
        f"{MOVES}\n2 blunders lol",
        f"{{ I meet 1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 badly }}\n{MOVES}",
        f"my prep was 1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. c3 Nf6\nbut this is the game:\n{PGN}",
        f"{PGN}\nshould I have played 1. e4 e5 2. Nf3 Nc6?",
    ],
    ids=lambda text: f"{zlib.crc32(text.encode()):x}",
)
def test_the_moves(text):
    assert [getattr(game, "moves", game) for game in read_games(text)] == [GAME.moves]


@pytest.mark.parametrize(
    "text",
    [
        PGN.replace("\n", "\\n"),
        PGN.replace("\n", "\\r\\n"),
        json.dumps(PGN),
        json.dumps({"url": "x", "pgn": PGN, "rated": True}),
        repr(PGN),
        "<p>" + html.escape(PGN).replace("\n", "<br />\n") + "</p>",
        "<div>" + PGN.replace("\n", "</div><div>").replace(". ", ".&nbsp;") + "</div>",
        f"[pgn]{PGN}[/pgn]",
        '"' + PGN.replace('"', '""') + '"',
        *(
            PGN.replace("TimeControl", name)
            for name in ("Time-Control", "Time Control", "timecontrol")
        ),
        *(
            PGN.replace('"600"]', damaged)
            for damaged in ('"600]', '600"]', "600]", '"600"', "'600']")
        ),
        *(PGN.replace("[Result", f"{blank}\n[Result") for blank in ("[WhiteElo ]", "[WhiteElo]")),
        *(
            PGN.replace("[Result", f"{blank}\n[Result")
            for blank in ('[WhiteElo "]', "[WhiteElo ???]")
        ),
        PGN.replace("[Result", '[WhiteElo "||hidden||"]\n[Result'),
        *(
            PGN.replace("[Result", f"{litter}\n[Result")
            for litter in ("WhiteElo", "]", "[]", "...")
        ),
        PGN.replace("]", "],"),
        PGN.replace("1-0", "1,0-0,0"),
    ],
    ids=lambda text: f"{zlib.crc32(text.encode()):x}",
)
def test_the_moves_and_the_tags(text):
    assert list(read_games(text)) == [GAME]


@pytest.mark.parametrize(
    ("moves", "chat"),
    [
        (MOVES, "\nNc3 is what I would play next"),
        (MOVES, "\nNf6 was my first mistake"),
        (BARE, "\n\nNc3, or is that bad?"),
        (f"```\n{BARE}", "\n``` Nc3 is next, no?"),
        (MOVES.removesuffix(" Nd4"), "\n\nNd4 was what I feared"),
    ],
)
def test_chat_that_opens_with_a_move_is_no_part_of_the_game(moves, chat):
    game = read_game(moves + chat)
    assert game.moves == read_game(moves).moves and "took the rest for chat" in game.notes[0]


@pytest.mark.parametrize(
    ("text", "last"),
    [
        (MOVES.replace(" Nd4", "\nNd4 what elo?"), "11 (Nd4)"),
        (f"{MOVES} Nc3 what elo?", "12 (Nc3)"),
    ],
)
def test_a_last_move_that_may_be_chat_is_named(text, last):
    assert f"up to move {last}" in read_game(text).notes[0]
    assert read_game(f"{MOVES} what elo?").notes == ()


@pytest.mark.parametrize("draw", ["0,5-0,5", "0.5-0.5", "0.5 - 0.5", ".5-.5", "½:½", "1/2"])
def test_a_draw(draw):
    game = read_game(PGN.replace("1-0", draw))
    assert (game.moves, game.result) == (GAME.moves, "1/2-1/2")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((f'[Result "{each}"]\n\n{each}', "no moves") for each in ("0-0", "+/-", "--+", "1-0")),
        ("1. e4 d5 2. exd5 Qxd5 3. Nc3 Qd8 4. P@d5 Nf6 1-0", "Crazyhouse"),
        ('[Event "Rated Atomic game"] 1. e4 d5 1-0', "variant Atomic"),
        *((MOVES.replace("Bd6", f"Bd6 {stray}"), "not a move") for stray in "[]♟"),
        ("1. e4 d5 2. c4 a6 3. xd5 a5", "more than one pawn"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        read_game(text)


def test_a_paste_cut_anywhere_is_refused_or_marked():
    assert not GAME.may_be_cut
    for end in range(len(TAGS), len(PGN)):
        try:
            game = read_game(PGN[:end])
        except InputError:
            continue
        assert game.may_be_cut and "is the paste whole" in game.notes[0], PGN[:end]


def test_chesscoms_last_position_shows_that_a_paste_is_cut():
    tags = f'[CurrentPosition "{GAME.board(12).fen()}"]\n{TAGS}'
    assert read_game(tags + MOVES).moves == GAME.moves
    with pytest.raises(InputError, match="cut off after move 5"):
        read_game(tags + MOVES.partition(" 6.")[0])


STRAYS = [
    *'[]{}()<>|;:%$\\"*.-=@½♟²\n',
    " 1. ",
    "0-0",
    " e8 Q ",
    "\\u0000",
    "&#0;",
    "[%clk ",
    "[FEN ",
    " ",
]


@given(st.lists(st.tuples(st.integers(0, len(PGN)), st.sampled_from(STRAYS)), max_size=6))
def test_stray_signs_give_games_or_our_own_error(strays):
    text = PGN
    for at, stray in strays:
        text = f"{text[:at]} {stray} {text[at:]}"
    assert all(isinstance(each, Game | InputError) for each in read_games(text))

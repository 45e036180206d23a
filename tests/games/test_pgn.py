import io
import json
import re
from dataclasses import replace

import chess
import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from games.errors import InputError
from games.game import MAX_PLIES, Eval, Game
from games.pgn import read_game, read_games
from games.pgn.decoding import decode_lines
from games.pgn.writing import write_pgn
from tests.support.samples import EXAMPLE_PGN, ROOT, random_moves, rated_game, samples

ITALIAN = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. d3 Nf6"
ITALIAN_UCI = ("e2e4", "e7e5", "g1f3", "b8c6", "f1c4", "f8c5", "d2d3", "g8f6")
SAMPLES = [
    sample | {"path": listing.parent / sample["file"]}
    for listing in samples("*inputs/expected.json")
    for sample in json.loads(listing.read_text())
]


def _rich_text(text):
    escaped = re.sub(r"[\\{}]", r"\\\g<0>", text).replace("\n", "\\par\n")
    return (
        "{\\rtf1\\ansi " + re.sub(r"[^\0-\x7f]", lambda m: f"\\u{ord(m[0])}?", escaped) + "}"
    ).encode()


SAVED_AS = {
    "plain": str.encode,
    "notepad": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "notepad unicode": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "phone": lambda text: re.sub(r'"([^"\n]*)"', r"“\1”", text).replace("...", "…").encode(),
    "word processor": lambda text: (
        re.sub(r"(?<=[O01])-(?=[O01])", "–", text).replace(". ", ".\u00a0").encode()
    ),
    "double spaced": lambda text: text.replace("\n", "\n\n").encode(),
    "quoted mail": lambda text: ("He wrote:\n> " + text.replace("\n", "\n> ")).encode(),
    "fenced": lambda text: f"what do you think?\n```pgn\n{text}\n```\nthanks all".encode(),
    "spoiler": lambda text: f"||{text.strip()}||".encode(),
    "one line": lambda text: " ".join(text.split()).encode(),
    "rich text": _rich_text,
    "zstd": lambda text: zstandard.compress(text.encode()),
}


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample["file"])
def test_sample_inputs(sample):
    data = sample["path"].read_bytes()
    if sample["expect"] == "refuse":
        with pytest.raises(InputError) as refusal:
            read_game(data)
        assert any(word in str(refusal.value).lower() for word in sample["mention"])
        return
    games = list(read_games(data))
    game = games[0]
    assert len(games) == sample.get("games", 1)
    assert list(game.moves) == sample["uci"]
    assert (game.clocks and list(game.clocks)) == sample["clocks"]
    assert (game.result, game.start_fen) == (sample["result"] or "*", sample.get("start_fen"))
    if "white" in sample:
        assert (game.white.name, game.black.name) == (sample["white"], sample["black"])
    for fact in sample.keys() & {"speed", "ending", "over_the_board"}:
        assert getattr(game, fact) == sample[fact]
    if sample.get("evals_may_be_dropped"):
        assert game.evals is None and "evals" in game.notes[0]
    elif "evals_raw" not in sample:
        assert (game.evals and [each.cp for each in game.evals]) == sample["evals_cp"]
    text = "".join(decode_lines(io.BytesIO(data)))
    for name, save in SAVED_AS.items():
        assert list(read_games(save(text))) == games, name


LETTERS = ["KQRBN", "KDTLS", "RDTFC", "RDTAC", "KDTLP", "KHWGS", "♔♕♖♗♘", "♚♛♜♝♞"]


@given(
    seed=st.integers(0, 10**6),
    letters=st.sampled_from(LETTERS),
    numbering=st.sampled_from(["{}. ", "{}.", "{} ", "{}) ", "\n{}.\n", ""]),
    is_long=st.booleans(),
    castling=st.sampled_from(["O", "0", "o"]),
    extra=st.sampled_from(["", "!?", " $4", " {a (note; 1-0}", " (1... Zz9 (--))", " +-", ","]),
    tagged=st.booleans(),
    save=st.sampled_from(list(SAVED_AS.values())),
)
def test_a_game_reads_back_in_any_mix_of_forms(
    seed, letters, numbering, is_long, castling, extra, tagged, save
):
    moves, board, words = random_moves(seed, 70).move_stack, chess.Board(), []
    for ply, move in enumerate(moves):
        word = (board.lan if is_long else board.san)(move).replace("O", castling)
        word = word.translate(str.maketrans("KQRBN", letters)) + extra * (ply % 7 == 5)
        words.append(numbering.format(ply // 2 + 1) + word if board.turn else word)
        board.push(move)
    text = '[White "Zoë"]\n[Result "0-1"]\n\n' * tagged + " ".join(words) + " 0-1\n"
    game = read_game(save(text))
    assert (game.moves, game.result) == (tuple(move.uci() for move in moves), "0-1")


@given(st.integers(0, 10**6), st.booleans())
def test_what_we_write_reads_back(seed, chess960):
    game = rated_game(seed, 30, lichess_id=None, ending="time")
    if chess960:
        board = random_moves(seed, 30, chess960=True)
        moves = tuple(move.uci() for move in board.move_stack)
        game = replace(game, moves=moves, start_fen=board.root().fen(), chess960=True)
    assert read_game(write_pgn(game)) == game


@given(st.one_of(st.binary(), st.text().map(str.encode)), st.integers(0, 900), st.integers(0, 30))
def test_any_damage_gives_games_or_our_own_error(noise, at, cut):
    clean = EXAMPLE_PGN.encode()
    for data in (noise, clean[:at] + noise + clean[at + cut :]):
        try:
            found = list(read_games(data))
        except InputError as error:
            found = [error]
        assert found and all(isinstance(each, Game | InputError) for each in found)


@given(
    st.integers(0, 10**6),
    st.integers(1, 28),
    st.sampled_from(["Zf3", "xx", "e9", "Nf", "--", "banana"]),
)
def test_an_unknown_token_is_never_skipped(seed, at, token):
    board = chess.Board()
    words = [board.san_and_push(move) for move in random_moves(seed, 32).move_stack]
    words.insert(at, token)
    text = " ".join(
        f"{ply // 2 + 1}. {word}" if ply % 2 == 0 else word for ply, word in enumerate(words)
    )
    with pytest.raises(InputError, match=token):
        read_game(text + " 1-0")


@pytest.mark.parametrize(
    "text",
    [
        f"I always open 1. e4 and lose, look: {ITALIAN}",
        f"{ITALIAN} what do you think",
        f"{ITALIAN}\nwould h3 have saved me",
        f"{ITALIAN} 1-0 5. h3 was my idea",
        f"**{ITALIAN}**",
        "1. e4 e5; 2. Nf3 Nc6; 3. Bc4 Bc5; 4. d3 Nf6",
        "1. e4 ; best by test\ne5 2. Nf3 Nc6 3. Bc4 Bc5 4. d3 Nf6 resigns",
        "E4 e5 nf3 nc6 bc4 bc5 d3 nf6",
        "1. е4 е5 2. Кf3 Кс6 3. Сс4 Сс5 4. d3 Кf6",
        "my game: e4 e5 Nf3 Nc6 Bc4 Bc5 d3 Nf6",
        " ".join(ITALIAN_UCI),
        "e4 {book} e5 $1 Nf3 (f4) Nc6 Bc4 Bc5 d3 Nf6",
        "e4 {[%clk 0:03:00]} e5 {[%clk 0:03:00]} Nf3 {[%clk 0:02:59]} Nc6 Bc4 Bc5 d3 Nf6",
        "1. e4 ; d4\ne5 2. Nf3 Nc6 3. Bc4 Bc5 4. d3 Nf6",
        f"{ITALIAN} gg",
        f"{ITALIAN} Black resigns 1-0",
        f"{ITALIAN}\nResult: 1-0",
        f'I played 1. e4 and won 1-0:\n[White "Ann"]\n{ITALIAN}',
        f'*was 12. Nf3 bad?*\n[White "Ann"]\n{ITALIAN}',
        "1. e4 e5 2. Кf3 Кc6 3. Сc4 Сc5 4. d3 Кf6".encode("cp1251"),
    ],
)
def test_forms_of_one_game(text):
    assert [game.moves for game in read_games(text)] == [ITALIAN_UCI]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1. e4 e5 2. Nf3 Nc6 4. d3 Nf6 5. c3 d6", "numbers jump at 4"),
        ("7. e4 e5 8. Nf3 Nc6 9. d3 Nf6", "starts at move 7"),
        ("1. ee e5 2. Nf3 Nc6 3. d3 Nf6 4. c3 d6", "1. ee is not a move"),
        (f"{ITALIAN} 5. banana", "5. banana"),
        (f"{ITALIAN} 5. O-O Nf", "5... Nf"),
        (f"{ITALIAN} 5.", "cut off"),
        (f"{ITALIAN} (4... d6 5. c3", "cut off"),
        (f"{ITALIAN} 5. Nd2", "ambiguous"),
        (f'[Result "1-0"] [PlyCount "60"] {ITALIAN}', "cut off"),
        (f'[Result "1-0"] {ITALIAN} 0-1', "Result tag"),
        ("1. f3 e5 2. g4 Qh4# 1-0", "mates"),
        ("1. e4 e5 ; sharp 2. Nf3 Nc6 1-0", "semicolon"),
        (f"{ITALIAN} 5. c3; d6", "semicolon after move 5"),
        (f"{ITALIAN}; c3 d6\n1-0", "semicolon after move 4"),
        ("e4;e5;Nf3;Nc6", "semicolon after move 1"),
        (f"{ITALIAN} 5. c3 0-1 6. h3 d6", "0-1 ends the game after move 5, but more moves"),
        (f"{ITALIAN} 5. 0-1 d6 6. h3 h6", "more moves follow"),
        (f"{ITALIAN} 5. c3 0-1\n6. h3 d6", "more moves follow"),
        (f"{ITALIAN}* 5. c3 d6", "more moves follow"),
        (f"{ITALIAN} 1. c3 d6 6. h3 h6", "go back to 1 after move 4"),
        ("1. e4 e5 1. 1. Nf3 Nc6 1. Bc4 Bc5", "go back to 1 after move 1"),
        (f"{ITALIAN} 5. c3 castles short", "5... castles"),
        (f"{ITALIAN} 5. c3\nNxe", "5... Nxe"),
        ("Nf Nf c4 c5 Nc3 Nc6 g3 g6", "1. Nf is not"),
        ("1. e4 d5 2. b3 nf6 3. c4 a6 4. h3 dxc4 5. bxc4", "two ways"),
        (f'[Variant "Three-check"] {ITALIAN}', "variant"),
        ('[FEN "8/8/8/8/8/8/8/K7 w - - 0 1"] 1. Kb1', "not a legal"),
        (f'[Termination "Unterminated"] {ITALIAN} *', "in progress"),
        (f'[Site "https://lichess.org/Qx7mT2aB"] {ITALIAN} *', "in progress"),
        (f'[Site "Chess.com"] [Result "*"] {ITALIAN}', "in progress"),
        ("Nf3 Nf6 Ng1 Ng8 " * (MAX_PLIES // 4 + 1), "limit of 600 moves"),
        (ITALIAN + "(" * 5000, "nested"),
        ("x" * 1_100_000, "characters at most"),
        (zstandard.compress(EXAMPLE_PGN.encode())[:-9], "cut off"),
        (b"%PDF-1.7", "PDF"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        read_game(text)


def test_a_damaged_game_does_not_take_the_next_with_it():
    text = (
        f'[Event "a"]\n\n{ITALIAN} {{ cut\n\n[Event "b"]\n\n{ITALIAN} 1-0\n{ITALIAN} 0-1 {ITALIAN}'
    )
    first, *rest = read_games(text)
    assert "cut off" in str(first)
    assert [game.result for game in rest] == ["1-0", "0-1", "*"]


def test_chat_that_may_hold_more_moves_is_pointed_out():
    assert "up to move 4" in read_game(f"{ITALIAN}\nthen\nh3").notes[0]
    assert read_game(f"{ITALIAN}\nwhat do you think").notes == ()


def test_names_in_windows_code_pages():
    for name, page in (("Иванов", "cp1251"), ("Müßig, José", "cp1252"), ("Muñoz", "cp1252")):
        assert read_game(f'[White "{name}"]\n{ITALIAN}'.encode(page)).white.name == name


def test_unpacking_stops_at_its_limit():
    bomb = zstandard.compress(b"\n" * 2**27)
    with pytest.raises(InputError, match="over 8 MB"):
        list(decode_lines(io.BytesIO(bomb), 8 * 2**20))


@pytest.mark.parametrize(
    "comment",
    ["[%evp 0,32," + "20,-29,431," * 40, "[%eval" + " " * 200_000],
    ids=["a cut-off profile, found by fuzzing", "spaces"],
)
def test_an_unfinished_command_is_passed_over_without_backtracking(comment):
    game = read_game(f"{{{comment}}} 1. e4 {{{comment}}} e5")
    assert (game.moves, game.evals) == (("e2e4", "e7e5"), None)


def test_a_name_may_hold_brackets():
    game = read_game('[White "[GM] Ann [x"] [Black "Bob [2]"] 1. e4 e5')
    assert (game.white.name, game.black.name) == ("[GM] Ann [x", "Bob [2]")


def test_clock_and_eval_commands():
    game = read_game(
        "1. e4 {[%eval −0.30][%clk 1:29]} e5 {[%clk 0:01:00,5] [%eval #-3]} 2. d4 {[%eval 25,18]} *"
    )
    assert game.clocks == (89, 60.5, None)
    assert game.evals == (Eval(cp=-30), Eval(mate=-3), Eval(cp=25))
    timed = read_game('[TimeControl "180+2"] 1. e4 {[%emt 0:00:05]} e5 {[%emt 0:00:01]} *')
    assert timed.clocks == (177, 181)


def test_no_pattern_repeats_a_group_possessively():
    """Python before 3.11.5, as in Debian 12, matches `(…)*+` wrongly. `(?>(…)*)` is safe."""
    packages = ("bot", "games", "models", "workers")
    sources = [path for package in packages for path in (ROOT / package).rglob("*.py")]
    possessive_group = re.compile(r"\)(?:[*+?]|\{+[\d,]+\}+)\+")
    assert sources and not [path for path in sources if possessive_group.search(path.read_text())]


@pytest.mark.parametrize("piece", ["\\f0\\fcharset0 ", '{\\field{\\*\\fldinst{HYPERLINK "x'])
def test_damaged_rich_text_is_refused_without_backtracking(piece):
    with pytest.raises(InputError):
        read_game(("{\\rtf1 {\\fonttbl" + piece * 4000).encode())


def test_rich_text_keeps_the_code_page_of_each_font():
    fonts = "{\\fonttbl{\\f0\\fnil\\fcharset0 Arial;}{\\f1\\fnil\\fcharset204 Arial;}}"
    text = f"{{\\rtf1\\ansi{fonts}\\f0 [White \"\\f1\\'df\\'ed\\f0 \"]\\par {ITALIAN}}}"
    assert read_game(text.encode()).white.name == "Ян"

"""Takes off what mail, chat, web pages, programs and links wrap a game's text in."""

import html
import re
from urllib.parse import unquote_plus

_INVISIBLE = dict.fromkeys(
    map(
        ord,
        "\0\x1a\xad\u061c\u200b\u200e\u200f\u2060\ufe0e\ufe0f\ufeff"
        "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069",
    )
) | dict.fromkeys((0x2028, 0x2029), "\n")
_QUOTING = re.compile(r"^\s*(?:>\s*)+|^\s*[-*•] +(?=\d{1,3}\.|\[[A-Z])")
_ENTITY = re.compile(r"&(?:[a-z]{2,8}\d{0,2}|#\d{1,5}|#x[0-9a-f]{1,5});", re.I)
_HTML = re.compile(
    r"</?(?:(?P<block>br|p|div|pre|li|[ou]l|tr|table|tbody|blockquote|h\d|html|body|textarea)"
    r"|(?P<cell>span|a|td|code|font)|b|i|u|em|strong)(?:\s[^<>]{0,300})?/?>",
    re.I,
)
_HAS_ESCAPES = re.compile(r"(?:[]\d.}+#O* ]|\A)\\{1,2}[rn]")
_ESCAPE = re.compile(r"\\{1,2}(?:r\\{1,2}n|[rnt/]|u[0-9a-fA-F]{4})")
_MOVES_IN_A_LINK = re.compile(
    r"(?:https?://)?(?:www\.)?(?:lichess\.org/analysis/pgn/(?P<path>[^\s#<>|`]*+)"
    r"|(?:chess\.com/(?:\w\w/)?analysis|lichess\.org/paste)"
    r"\?(?:[^\s&]{1,200}&){0,9}?pgn=(?P<query>[^\s&<>|`]*+))\S*+",
    re.I,
)
_SAN = (
    r"(?:O[-‐-—−]O(?:[-‐-—−]O)?|[KQRBN♔-♞][a-h1-8]??x?[a-h][1-8]|[a-h](?:x[a-h])?(?:[18]=?[QRBN]|[2-7]))"
    r"[+#]?[!?]{0,2}"
)
_GLUED_REPLY = re.compile(r"[34](?:[a-h][56]|[N♘♞][acfh]6)")
_FIRST_MOVE = re.compile(r"(?<![\w./=-])(1\.? ?)?(?:[a-h]|[N♘♞][acfh])$")
_GLUED_MOVE = re.compile(rf"(\d{{0,3}})\.{{0,3}}({_SAN})")
_TAG_OR_GLUED = re.compile(rf"\[[^\[\]\n]*+\]|(?<![\w/])(?P<run>(?>(?:\d{{0,3}}\.{{0,3}}{_SAN})+))")


def plain_lines(line: str) -> list[str]:
    """The lines that one line of input stands for, trimmed."""
    if not line.isascii() or "\x1a" in line or "\0" in line:
        line = line.translate(_INVISIBLE)
    if "<" in line:
        line = _HTML.sub(lambda tag: "\n" if tag["block"] else " " if tag["cell"] else "", line)
    if "\\" in line and _HAS_ESCAPES.search(line):
        line = _ESCAPE.sub(_unescaped, line)
    if "&" in line:
        line = _ENTITY.sub(lambda entity: html.unescape(entity[0]), line)
    if "pgn" in line and not re.match(r'\s*\[\w+ "', line):
        line = _MOVES_IN_A_LINK.sub(_linked_moves, line)
    return [_QUOTING.sub("", each, count=1).strip() for each in line.rstrip().split("\n")]


def respaced(passage: str) -> str:
    """Copying a site's move list drops its spaces: 1.e4c62.d4. The first two moves show it."""
    for reply in _GLUED_REPLY.finditer(passage):
        first = _FIRST_MOVE.search(passage, max(0, reply.start() - 5), reply.start())
        # Later in a game, e4e5 is one move in UCI.
        if first and (first[1] or _GLUED_MOVE.match(passage, reply.end())):
            return passage if "[FEN " in passage else _TAG_OR_GLUED.sub(_spaced, passage)
    return passage


def _spaced(found: re.Match[str]) -> str:
    if not found["run"]:
        return found[0]
    moves = _GLUED_MOVE.findall(found["run"])
    return "".join(f"{number}. {move} " if number else f"{move} " for number, move in moves)


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[0].lstrip("\\")
    if code[0] == "u":
        return chr(int(code[1:], 16)).encode(errors="replace").decode()
    return {"t": " ", "/": "/"}.get(code, "\n")


def _linked_moves(link: re.Match[str]) -> str:
    if link["query"] is not None:
        return f"\n{unquote_plus(link['query'])}\n"
    # A question mark may judge a move; the one that starts the query has a name after it.
    moves = re.split(r"\?(?=[a-z]+=)", link["path"])[0]
    return f"\n{unquote_plus(moves).replace('_', ' ').rstrip(').,/')}\n"

"""Inter for everything, and a system font for text that Inter cannot draw."""

import shutil
import subprocess
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, features

Font = ImageFont.FreeTypeFont
REGULAR, BOLD = 450, 700
INTER = str(Path(__file__).with_name("assets") / "Inter.ttf")
# For systems without fontconfig.
_KNOWN_FONTS = (
    "/System/Library/Fonts/Supplemental/Arial Unicode.ttf",
    "/System/Library/Fonts/Hiragino Sans GB.ttc",
    "/System/Library/Fonts/AppleSDGothicNeo.ttc",
    "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc",
    "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
)
_LONGEST_TEXT = 160


@cache
def inter(size: int, weight: int = REGULAR) -> Font:
    font = ImageFont.truetype(INTER, size, layout_engine=ImageFont.Layout.BASIC)
    font.set_variation_by_axes([min(32, max(14, size // 2)), weight])
    return font


@dataclass(frozen=True, slots=True)
class Glyph:
    """`left` and `top` place the mask from the pen's spot on the baseline."""

    mask: Image.Image
    left: int
    top: int
    advance: float


@lru_cache(maxsize=4096)
def glyph(character: str, size: int, weight: int) -> Glyph:
    """Kept, since Pillow would shape and rasterise each letter anew every time."""
    font = inter(size, weight)
    left, top, right, bottom = map(round, font.getbbox(character, anchor="ls"))
    mask = Image.new("L", (max(1, right - left), max(1, bottom - top)))
    ImageDraw.Draw(mask).text((-left, -top), character, 255, font, anchor="ls")
    return Glyph(mask, left, top, font.getlength(character))


def font_for(text: str, fallback: str, size: int, weight: int) -> tuple[str, Font]:
    """Someone's text with a font that can draw all of it, else `fallback`."""
    text = _drawable(text)
    path = _path_for(text) if text else None
    if path is None:
        return fallback, inter(size, weight)
    return text, inter(size, weight) if path == INTER else _system_font(path, size)


def system_fonts(text: str) -> list[str]:
    found = []
    if fc_list := shutil.which("fc-list"):
        charset = " ".join(f"{ord(each):x}" for each in sorted(set(text)))
        command = [fc_list, "--format=%{file}\n", f":charset={charset}:color=false"]
        with suppress(OSError, subprocess.SubprocessError):
            listing = subprocess.run(command, capture_output=True, text=True, timeout=5, check=True)
            found = sorted(listing.stdout.splitlines(), key=lambda path: ("Sans" not in path, path))
    return [*found[:4], *(path for path in _KNOWN_FONTS if Path(path).exists())]


def _drawable(text: str) -> str:
    """Without controls, direction marks, emoji, or accents stacked into the lines around."""
    kept: list[str] = []
    for each in unicodedata.normalize("NFC", " ".join(text[:_LONGEST_TEXT].split())):
        category = unicodedata.category(each)
        is_piled = len(kept) > 1 and all(map(unicodedata.combining, (each, *kept[-2:])))
        is_emoji = (category in ("So", "Sk") and not _has(INTER, each)) or each in "\ufe0e\ufe0f"
        if not (category.startswith("C") or is_piled or is_emoji):
            kept.append(each)
    return "".join(kept).strip()


@lru_cache(maxsize=256)
def _path_for(text: str) -> str | None:
    if text.isascii() or all(_has(INTER, each) for each in text):
        return INTER
    needs_shaping = any(
        unicodedata.bidirectional(each) in ("R", "AL") or "\u0900" <= each <= "\u0dff"
        for each in text
    )
    if needs_shaping and not features.check("raqm"):
        return None
    for path in system_fonts(text):
        with suppress(OSError):
            if all(_has(path, each) for each in text):
                return path
    return None


@lru_cache(maxsize=8)
def _system_font(path: str, size: int) -> Font:
    return ImageFont.truetype(path, size)


@lru_cache(maxsize=4096)
def _has(path: str, character: str) -> bool:
    """A font draws the same box for every character that it lacks."""
    font = inter(24) if path == INTER else _system_font(path, 24)
    drawn, box = (bytes(font.getmask(each)) for each in (character, "\U0010fffd"))
    return character == " " or drawn != box

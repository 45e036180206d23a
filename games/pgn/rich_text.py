"""The text of an RTF file, which TextEdit and WordPad save unless told otherwise."""

import re

from striprtf.striprtf import rtf_to_text

from games.errors import InputError

MAX_RICH_TEXT = 1_000_000
_FONT = re.compile(r"\\f(\d{1,6})(?:\\(?!fcharset)[a-z]{1,12} ?){0,4}\\fcharset(\d{1,3})")
_FIELD = re.compile(r"\{\\field", re.I)


def plain_text(rich: str) -> str:
    if len(rich) > MAX_RICH_TEXT:
        raise InputError("That rich text file is over 1 MB. Save it as plain text.")
    # striprtf's patterns for the first font table and for link fields backtrack without end on
    # damaged ones. So it meets a well-formed table first, and no field.
    fonts = "".join(f"\\f{font}\\fcharset{page} x;" for font, page in _FONT.findall(rich))
    tamed = "{{\\fonttbl" + fonts + "}" + _FIELD.sub("{", rich[1:])
    try:
        text: str = rtf_to_text(tamed, errors="replace")  # type: ignore[no-untyped-call]
    except (ValueError, LookupError, OverflowError, TypeError) as error:
        raise InputError("That rich text file is damaged. Save it as plain text.") from error
    return text.encode(errors="replace").decode()

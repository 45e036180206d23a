"""Small words that every message may need."""

import re
import unicodedata


def printable(text: str) -> str:
    """On one line, without control characters or marks that turn the text around it."""
    return "".join(each for each in " ".join(text.split()) if unicodedata.category(each)[0] != "C")


def counted(count: int, noun: str) -> str:
    if count == 1:
        return f"1 {noun}"
    if re.search("[^aeiou]y$", noun):
        return f"{count} {noun[:-1]}ies"
    return f"{count} {noun}{'es' if noun.endswith('s') else 's'}"


def off_by(points: int) -> str:
    """For a guess less the truth."""
    return f"{abs(points)} too {'high' if points > 0 else 'low'}" if points else "spot on"


def ordinal(number: int) -> str:
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"

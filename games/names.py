"""Finds a player among the names in a file, however either is written."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache

from games.errors import InputError

_MOST_LISTED, _MOST_COMPARED, _LONGEST = 12, 5000, 40


def same_name(one: str | None, other: str | None) -> bool:
    """In any case, with or without accents, and with the surname first or last."""
    return bool(one and other) and _words(one) == _words(other)


class NameSearch:
    """Is shown each game's names, and lists them if the one wanted never comes."""

    def __init__(self, wanted: str) -> None:
        self.wanted, self.is_found = wanted, False
        self.others: Counter[str] = Counter()

    def is_among(self, names: Iterable[str | None]) -> bool:
        for name in names:
            if same_name(name, self.wanted):
                self.is_found = True
                return True
            if name and name.strip("?-. ") and len(self.others) < _MOST_COMPARED:
                self.others[name] += 1
        return False

    def check_found(self) -> None:
        if self.is_found:
            return
        if not self.others:
            raise InputError(f"That file names no players, so I cannot find {self.wanted} in it.")
        names = sorted(self.others, key=self._likeness, reverse=True)
        spellings: dict[tuple[str, ...], str] = {}
        names = [name for name in names if spellings.setdefault(_words(name), name) == name]
        listed = ", ".join(f'"{name[:_LONGEST]}"' for name in names[:_MOST_LISTED])
        more = " and others" if names[_MOST_LISTED:] else ""
        raise InputError(f'Nobody in that file is called "{self.wanted}". It has {listed}{more}.')

    def _likeness(self, name: str) -> tuple[float, int]:
        one, other = (" ".join(_words(each)) for each in (self.wanted, name))
        ratio = 1 if one in other else SequenceMatcher(None, one, other).ratio()
        return ratio if ratio > 0.6 else 0, self.others[name]


@lru_cache(maxsize=256)
def _words(name: str | None) -> tuple[str, ...]:
    letters = unicodedata.normalize("NFKD", (name or "").casefold().replace("’", "'"))
    plain = "".join(each for each in letters if not unicodedata.combining(each))
    return tuple(sorted(re.findall(r'[^\s,."“”]+', plain.removeprefix("@"))))

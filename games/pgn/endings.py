"""How a game ended, from its Termination tag in any of Chess.com's languages."""

import re

from games.game import Ending
from games.pgn.last_words import ON_TIME
from games.pgn.venues import Tags

_TIME = re.compile(
    r"\b(?:time(?:out)?|flag\w*|tiempo|tempo|temps|timp\w*|zeit\w*|tijd\w*|tid(?:en|s\w+)?|czas\w*"
    r"|čas\w*|idő\w*|aika\w*|ajalla|süre\w*|zaman\w*|waktu|masa|oras|vrijeme|vreme\w*|vaqt\w*"
    r"|врем\w+|час\w*|χρόν\w+|giờ)\b"
    r"|thời gian|وقت|زمان|זמן|समय|সময়|超时|超時|时间|時間|시간|เวลา"
)
# Only "the game was abandoned": in French, Spanish and Italian the noun means resignation.
_ABANDONED = re.compile(
    r"abandon(?:ed|ment|ad[ao]|née?|at[ăa]?)\b|abbandonata|verlassen|abgebrochen|verlaten"
    r"|afgebroken|porzucon|opuszcz|opuštěn|övergiv|forlatt|terk edil|ditinggalkan|disconnect"
    r"|покинут|прерван|заброшен|брошен|залишен"
)


def ending(tags: Tags, last_comment: str) -> Ending:
    text = tags.get("termination", "").lower()
    if not text:
        return "time" if ON_TIME.search(last_comment[-200:].lower()) else "normal"
    # Chess.com's sentence holds the winner's name, which may be any word.
    winner = tags.get("black" if tags.get("result") == "0-1" else "white", "").lower()
    words = text.split()
    if len(words) > 2 and winner in words:
        words.remove(winner)
    elif len(words) > 2 and words[1] == "won":
        del words[0]
    text = " ".join(words)
    if _ABANDONED.search(text):
        return "abandoned"
    return "time" if _TIME.search(text) else "normal"

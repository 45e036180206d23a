"""Tells a guess from the rest of what a stream's chat says.

A line counts if it names one rating and every word around it is a way of guessing. A false guess
replaces the viewer's real one, so a line in doubt does not count.
"""

import re
import unicodedata
from contextlib import suppress

from bot.features.rounds.service.round_input import parse_guess
from games.errors import InputError

_COMMAND = re.compile(r"! ?(?:guess|g|elo|rating)(?![a-z])[\s:=-]*", re.I)
_NUMBER = re.compile(
    r"(?:(?<=\belo)|(?<![\w.,/$€£#+-])|(?<=\.\.)|(?<=[a-z],))(?<!\d:)(?<!(?<![<>])[<>])"
    r"(\d[,.' ]\d{3}|\d{3,4}|\d(?:[.,]\d{1,3})?k)(?:-?ish|elo)?(?![\w$€£%+/]|[-:.,]\d)"
)
_MENTION = re.compile(r"@\w+")
_EMOTE = re.compile(
    r"(?<!\S)(?:[a-z]{2,}\d*[A-Z]\w*|[A-Z][a-z]+[A-Z]\w*|(?:Sad|Mad|Bed|Pray|Sus|Okay|Glad|Hmm|Woke)ge"
    r"|\dHead"
    r"|[A-Z]*(?:LUL|KEK|POG)[A-Z]*|LOLW|ICANT|COPIUM|GIGACHAD|NODDERS|Stare"
    r"|Kappa|Keepo|Kreygasm|Pog|Pepega|Clap|Clueless"
    r"|Aware|Jebaited|[xX]D+|D:|o7|<3|[:;]-?[DPpOo3]|¯\S+¯)(?!\S)"
)
_FILLER = (
    r"lo+l|lmf?ao+|(?:ha)+h?|kekw?|lul|pog|kappa|bruh|bro|dude|man|chat|guys|y ?all"
    r"|h+m+|u+h*m*|oo*h"
    r"|ok(?:ay)?|well|so|yeah?|yep|imo|imho|tbh|ngl|fr|honestly|maybe|perhaps|probably|probs?|prolly"
    r"|(?:most )?likely|possibly|idk|dunno|no idea|methinks|still|then|again|gg|(?:on|for) this one"
    r"|def|definitely|surely|clearly|obviously|easily|easy|ez|exactly|for sure|for me|to me"
    r"|i (?:think|guess|say|reckon|bet|believe|feel|suppose)"
    r"|i(?:d| would|ll| will) (?:say|guess)"
    r"|elo|avg|(?:on )?average|lichess|fide|bullet|blitz|rapid|classical"
)
_MY_GUESS = (
    r"(?:(?:my|the) )?(?:final |new )?(?:guess|vote|answer|bet|pick|prediction|estimate|call)"
)
_LEAD_IN = (
    rf"{_MY_GUESS}(?: is| would)?|be|mine is|my money is on|(?:rating|average|elo) is|rating"
    r"|nah|actually|wait(?: no)?|like|some(?:where|thing)|near"
    r"|around|about|roughly|approx(?:imately)?|close to|a|an|solid"
    r"|classic|typical|peak|just|lets (?:say|go)"
    r"|(?:(?:i|im|i am|ill|i will|id) )?(?:(?:gonna|going to) )?"
    r"(?:say(?:ing)?|guess(?:ing)?|go(?:ing)?|thinking|calling(?: it)?|lock(?:ing)?(?: in)?|take"
    r"|vot(?:e|ing)|pick(?:ing)?|choose|bet(?:ting)?|do)"
    r"(?: with| for)?"
    r"|(?:chang(?:e|ing)|switch(?:ing)?)(?: it| mine| my guess)? to|make (?:it|that)"
    r"|put me down for|give me|gimme|(?:gotta|got to|has to|have to|must|should|could) be"
    r"|its|thats|theyre|(?:it|this(?: one| game)?|that|he) is|hes"
    r"|(?:they|both|these(?: guys| two)?|the players) are"
    rf"|it|this|they|looks?|feels?|seems?|smells?|sounds?|{_FILLER}"
)
_ASIDE = (
    rf"{_FILLER}|(?:is |would be )?{_MY_GUESS}|is what i (?:think|say)|ish|or so(?:mething)?"
    r"|max|tops|lets go|give or take|from me|please|pls|final|it is"
    r"|lock(?:ed)?(?: it)?(?: in)?|on the dot|no (?:doubt|cap|question)|trust(?: me)?|calling it"
    r"|(?:rated |level )?(?:game|chess|play|behaviou?r|vibes|energy)|each|this time"
)
# The reason for a guess may be anything, but "1200 they wish" and "1200 since May" give none.
_REASON = (
    r"(?:because|cause|cuz|coz|bc|(?:since )?(?:they|white|black|both)"
    r"(?! (?:said|say|wish|are not|arent|of my)\b)) .*"
)
# "1200 lichess" is how viewers give their own rating, so it needs a word that makes it a guess.
_SITE_OR_SPEED = re.compile(r"(?<![a-z])(?:lichess|fide|bullet|blitz|rapid|classical)\b")
_GUESSING = re.compile(
    r"\b(?:guess|vot|answer|bet|pick|predict|lock|say|think|reckon|imh?o|maybe|prob|prolly|perhaps"
    r"|likely|look|feel|seem|smell|they|these|this|both|(?:must|to|gotta) be)"
)
_BEFORE = re.compile(rf"(?>(?:(?:{_LEAD_IN}) )*)")
_AFTER = re.compile(rf"(?>(?:(?:{_ASIDE}) )*)(?:{_REASON})?")


def guess_in(message: str) -> int | None:
    """After `!guess` and its number, anything may follow."""
    text = unicodedata.normalize("NFKC", _EMOTE.sub(" ", _MENTION.sub(" ", message)))
    text = " ".join(text.lower().split())
    if command := _COMMAND.match(text):
        text = text[command.end() :]
    elif re.match(r"![a-z]", text):  # Another bot's command.
        return None
    first = _NUMBER.search(text)
    if not first:
        return None
    rest = text[first.end() :].replace(first[0], " ")  # People repeat themselves.
    if not _is_made_of(_BEFORE, text[: first.start()]):
        return None
    if not command and (_NUMBER.search(rest) or not _is_made_of(_AFTER, rest)):
        return None
    if not command and _SITE_OR_SPEED.search(text) and not _GUESSING.search(text):
        return None
    with suppress(InputError):
        return parse_guess(first[1])
    return None


def _is_made_of(phrases: re.Pattern[str], text: str) -> bool:
    words = re.findall(r"[^\W_]+", re.sub("['’]", "", text))
    return bool(phrases.fullmatch("".join(f"{word} " for word in words)))

"""What `help` says, gathered from the features.

A command's own description and its options' come from the command itself.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum

from bot.core.feature import Features


class Section(Enum):
    """Of the overview, in their order."""

    GAMES = "**Guess a game's ratings**"
    YOU = "**You, over time**"
    PLAY = "**Play guess-the-Elo**"
    STANDINGS = "**Standings**"
    HOSTS = "**Hosts**"
    END = (
        "`{p}help round` explains one command. "
        "Among the slash commands, `/more` has the rarer ones, and `/host` the hosts'."
    )


@dataclass(frozen=True)
class Help:
    # A feature's lines under each heading, with `{p}` for the prefix.
    overview: Mapping[Section, str] = field(default_factory=dict)
    # For every command, as it is typed. The first is also shown when someone gets it wrong.
    examples: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # What a member would not guess from a command's options.
    notes: Mapping[str, str] = field(default_factory=dict)
    # Other words that people ask for help with.
    synonyms: Mapping[str, str] = field(default_factory=dict)


class Manual:
    def __init__(self, features: Features) -> None:
        self._parts = parts = [feature.help for feature in features if feature.help]
        self.examples = {name: forms for each in parts for name, forms in each.examples.items()}
        self.notes = {name: note for each in parts for name, note in each.notes.items()}
        self.synonyms = {word: name for each in parts for word, name in each.synonyms.items()}
        self.examples["help"] = ("help round", "help settings daily")

    def overview(self) -> str:
        """With `{p}` for the prefix."""
        lines = []
        for section in Section:
            lines.append(section.value)
            lines += [each.overview[section] for each in self._parts if section in each.overview]
        return "\n".join(lines)

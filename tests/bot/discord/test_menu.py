"""The slash menu is short, and every sentence names commands that its reader has."""

import ast
import re
from functools import cache

from discord import app_commands

from tests.support.samples import ROOT

_SLASH = re.compile(r"(?:^|[\s`(])/([a-z][a-z-]+)(?![\w/.])(?: ([a-z-]+))?(`?)")
_FLAG = re.compile(r"(?:^|[\s`(])--[a-z]{2,}")


@cache
def sentences():
    """Each string of several words that is no docstring, and whether only a terminal shows it."""
    found = []
    for path in (*ROOT.glob("bot/**/*.py"), *ROOT.glob("games/**/*.py")):
        nodes = list(ast.walk(ast.parse(path.read_text())))
        docstrings = {each.value for each in nodes if isinstance(each, ast.Expr)}
        in_terminal = bool({"cli", "terminal", "terminal.py"} & set(path.relative_to(ROOT).parts))
        found += [
            (each.value, in_terminal)
            for each in nodes
            if isinstance(each, ast.Constant) and isinstance(each.value, str)
            if each not in docstrings and " " in each.value
        ]
    return found


def test_neither_front_end_speaks_of_the_others_commands():
    assert not [text for text, in_terminal in sentences() if not in_terminal and _FLAG.search(text)]
    assert not [text for text, in_terminal in sentences() if in_terminal and _SLASH.search(text)]


async def test_the_menu_is_short_and_holds_every_command_that_is_spoken_of(club):
    offered = club.ann.available_commands(club.channel)
    assert len(offered) <= 15 and not [each for each in offered if " " in each], offered
    assert {"host void", "host season set", "settings log", "setup"} <= set(
        club.manager.available_commands(club.channel)
    )
    for text, _ in sentences():
        for name, part, is_whole in _SLASH.findall(text):
            command = club.bot.tree.get_command(name)
            assert command, text
            if isinstance(command, app_commands.Group) and part and is_whole:
                assert command.get_command(part), text


async def test_more_runs_each_of_its_commands(club):
    for choice in club.bot.tree.get_command("more").parameters[0].choices:
        answer = (await club.ann.slash(club.channel, "more", command=choice.value)).response
        assert answer.content and "went wrong" not in answer.content, choice.value
    stranger = club.env.create_user("Cy")
    assert "in a server" in (await stranger.slash("more", command="season")).response.content
    for topic, form in (("streak", "`/more streak`"), ("season set", "`/host season set`")):
        assert form in (await club.ask(club.ann, f"!help {topic}")).content


async def test_punctuation_and_menu_words_are_passed_over(club):
    for typed, answer in (
        ("!streak?", "Press to play"),
        ("!round.", "no new game"),
        ("!round blitz, please!", "no new"),
        ("!leaderboard week?", "This week"),
        ("!more streak.", "Press to play"),
        ("!host void 7", "no round"),
        ("!help host bar", "**bar**"),
        ("!season 1.", "Season 1"),
        ("!help ?", "Guess a game"),
        ("!season set Go for it!", "Go for it!"),
        ("!settings prefix ?", "**Prefix:** ?"),
    ):
        assert answer in (await club.ask(club.manager, typed)).content, typed


async def test_more_passes_on_a_member_or_a_number(club):
    for command, options, answer in (
        ("stats", {"member": club.bob}, "Bob has not played"),
        ("season", {"number": 7}, "no season 7"),
        ("champions", {"number": 7}, "takes no number"),
    ):
        asked = await club.ann.slash(club.channel, "more", command=command, **options)
        assert answer in (asked.response.content or asked.followups[0].content)

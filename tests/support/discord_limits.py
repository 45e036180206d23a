"""What Discord refuses in a request, for both stand-ins to refuse too.

The limits are from Discord's documentation. Its OpenAPI schema is checked as well where it is
present, but it lacks several of them.
"""

import json
import re
from functools import cache

import jsonschema_rs

from tests.support.samples import REAL_GAMES

SCHEMA = REAL_GAMES / "discord-api" / "openapi.json"
_ROW, _BUTTON, _LABEL = 1, 2, 18
_MESSAGE, _UPDATE, _CHOICES, _MODAL = 4, 7, 8, 9


def faults_in(method, path, body, file_sizes=()):
    """Each thing wrong with a request, in words."""
    if body is None:
        return []
    path = "/" + path.strip("/")
    found = [
        f"{name} is {size}, over {limit}"
        for name, size, limit in (*_measures(path, body), *_of_files(file_sizes))
        if size > limit
    ]
    if validator := _validator(method.lower(), re.sub(r"(?<=/)[^/]*\d[^/]*", "1", path)):
        found += [f"{each.instance_path}: {each.message}" for each in validator.iter_errors(body)]
    return [f"{method} {path}: {each[:400]}" for each in found]


def _measures(path, body):
    """Yields what is measured, its size and its limit."""
    if path.endswith("/commands"):
        yield from _of_commands(body)
    elif path.endswith("/callback"):
        of_data = {
            _MESSAGE: _of_message,
            _UPDATE: _of_message,
            _CHOICES: _of_choices,
            _MODAL: _of_modal,
        }
        if body["type"] in of_data:
            yield from of_data[body["type"]](body["data"])
    elif "/messages" in path or path.startswith("/webhooks"):
        yield from _of_message(body)
    elif path.endswith("/threads"):
        yield from _lengths(body, name=100)


def _lengths(part, **limits):
    for name, limit in limits.items():
        value = part.get(name) or ""
        yield name, len(str(value) if isinstance(value, int) else value), limit


def _of_files(sizes):
    yield "files", len(sizes), 10
    yield "the largest file", max(sizes, default=0), 10 * 2**20
    yield "the upload", sum(sizes), 25 * 2**20


def _of_message(message):
    yield from _lengths(message, content=2000, nonce=25, embeds=10, components=5, attachments=10)
    yield from _lengths(message.get("allowed_mentions") or {}, users=100, roles=100)
    for attachment in message.get("attachments") or ():
        yield from _lengths(attachment, description=1024)
    for embed in message.get("embeds") or ():
        yield from _lengths(embed, title=256, description=4096, fields=25)
    rows = [row["components"] for row in message.get("components") or ()]
    for row in rows:
        yield "a row's width", sum(1 if each["type"] == _BUTTON else 5 for each in row), 5
        yield "empty rows", int(not row), 0
    yield from _of_components([each for row in rows for each in row])


def _of_modal(modal):
    yield from _lengths(modal, title=45, custom_id=100, components=5)
    yield "deprecated action rows", sum(each["type"] == _ROW for each in modal["components"]), 0
    labels = [each for each in modal["components"] if each["type"] == _LABEL]
    for label in labels:
        yield from _lengths(label, label=45, description=100)
    yield from _of_components([label["component"] for label in labels])


def _of_components(components):
    ids = [each["custom_id"] for each in components if "custom_id" in each]
    yield "repeated ids", len(ids) - len(set(ids)), 0
    for each in components:
        yield from _lengths(each, label=80, custom_id=100, url=512, placeholder=150)
        yield from _lengths(each, options=25, value=4000)
        for option in each.get("options", ()):
            yield from _lengths(option, label=100, value=100, description=100)


def _of_choices(holder):
    yield from _lengths(holder, choices=25)
    for choice in holder.get("choices") or ():
        yield from _lengths(choice, name=100, value=100)


def _of_commands(commands):
    yield "slash commands", sum(each.get("type", 1) == 1 for each in commands), 100
    yield "message commands", sum(each.get("type") == 3 for each in commands), 15
    for command in commands:
        parts = list(_within(command))
        for part in parts:
            yield from _lengths(part, name=32, description=100, options=25)
            yield from _of_choices(part)
        parts += [choice for part in parts for choice in part.get("choices", ())]
        words = [
            str(part.get(key, "")) for part in parts for key in ("name", "description", "value")
        ]
        yield f"the text of /{command['name']}", sum(map(len, words)), 8000


def _within(command):
    yield command
    for option in command.get("options", ()):
        yield from _within(option)


@cache
def _specification():
    specification = json.loads(SCHEMA.read_text())
    # Discord also takes an id as a number, which is how discord.py sends some.
    specification["components"]["schemas"]["SnowflakeType"]["type"] = ["string", "integer"]
    return specification


@cache
def _validator(method, path):
    """Built when a route is first used, which takes a few milliseconds."""
    if not SCHEMA.exists():
        return None
    routes = _specification()["paths"]
    fitting = [each for each in routes if re.fullmatch(re.sub(r"{\w+}", "[^/]+", each), path)]
    assert fitting, f"Discord has no {path}"
    operation = routes[min(fitting, key=lambda each: each.count("{"))][method]
    if "requestBody" not in operation:
        return None
    schema = operation["requestBody"]["content"]["application/json"]["schema"]
    return jsonschema_rs.Draft202012Validator(
        schema | {"components": _specification()["components"]}, validate_formats=False
    )

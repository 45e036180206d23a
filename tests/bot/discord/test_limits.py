"""The stand-ins' own checks, which every other test leans on."""

import pytest

from tests.support.discord_limits import SCHEMA, faults_in
from tests.support.gateway import CHANNEL

POST = "POST", f"channels/{CHANNEL}/messages"
BUTTON = {"type": 2, "style": 1, "label": "Guess", "custom_id": "guess:1"}


def row(*components):
    return {"components": [{"type": 1, "components": list(components)}]}


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        ({"nonce": "n" * 26}, "nonce is 26, over 25"),
        ({"content": "a" * 2001}, "content is 2001"),
        (row(BUTTON, BUTTON), "repeated ids"),
        (row(BUTTON | {"label": "a" * 81}), "label is 81"),
        (row(*(BUTTON | {"custom_id": str(each)} for each in range(6))), "width is 6"),
    ],
)
def test_a_message_past_a_limit_is_refused(body, fault):
    assert not faults_in(*POST, {"nonce": "n" * 25, "content": "a" * 2000} | row(BUTTON))
    assert fault in faults_in(*POST, body)[0]


@pytest.mark.skipif(not SCHEMA.exists(), reason="Discord's OpenAPI schema is not here")
def test_a_body_that_breaks_the_schema_is_refused():
    assert faults_in(*POST, row(BUTTON | {"style": 99}))
    assert faults_in("POST", "interactions/12/token-12/callback", {"type": 99})

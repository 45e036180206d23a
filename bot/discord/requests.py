"""A request that may take a while, in a form that can be stored."""

from pydantic import BaseModel


class Upload(BaseModel):
    url: str
    size: int
    content_type: str


class Request(BaseModel):
    """A subclass has a `kind` of its own, which is stored, and a feature lists what answers it."""

    kind: str
    # It was not said to the bot, so it is answered only if it turns out to be meant.
    is_unaddressed: bool = False

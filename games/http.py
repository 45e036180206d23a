"""One site's requests: named, bounded in time, one at a time, and paused after a 429."""

import json
import math
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from string import punctuation
from typing import Any
from urllib.parse import quote

import requests
from berserk.exceptions import ApiError
from pydantic import ValidationError

from games.errors import InputError, ServiceError
from games.hanging_up import HangUpAdapter

PAUSE_SECONDS = 60
# A whole request may take this many times as long as one silence may.
TIMEOUTS_A_REQUEST = 3
# Lichess answers 404 to an agent with a crawler's or a library's name anywhere in it.
_CRAWLER_WORD = re.compile(
    r"(?=bot|spider|crawl|fetch|preview|headless|curl|wget|python|http(?!s?:)|axios|undici|nessus"
    r"|bluesky|whatsapp|google|yandex|yeti|facebook|external|chatgpt|openai|anthropic|mwmbl)\w",
    re.I,
)
_MAX_REPLY_BYTES = 64 * 2**20


class NotFoundError(InputError):
    """The site has no such game, study or user."""


class ForbiddenError(ServiceError):
    """The site will not show this to us. The caller may know why."""


@dataclass
class Quota:
    """A limit that one route has to itself. Its 429 holds up no other request."""

    what: str
    pause: float
    paused_until: float = -math.inf


class StatusError(Exception):
    """A reply other than 200, on its way to `turn`."""

    def __init__(self, response: requests.Response) -> None:
        self.status = response.status_code
        is_json = "json" in response.headers.get("Content-Type", "")
        self.reason = next(response.iter_content(1024), b"").lower() if is_json else b""
        # Chess.com sends its own breakdowns as 404.
        self.is_the_sites_fault = b"internal error" in self.reason
        self.location = response.headers.get("Location") if response.is_redirect else None
        wait = response.headers.get("Retry-After", "")
        self.retry_after = int(wait) if wait.isdecimal() and len(wait) <= 4 else 0


class _WebPageError(Exception):
    """A web page came in place of data."""


# Replies are checked for shape as they arrive, so any other error is a bug of ours.
_UNREADABLE = (_WebPageError, ValidationError, json.JSONDecodeError, UnicodeDecodeError)
_NO_ANSWER = (
    *(requests.ConnectionError, requests.Timeout),
    *(requests.exceptions.ChunkedEncodingError, requests.exceptions.ContentDecodingError),
)


class SiteSession(requests.Session):
    """Use it inside `turn`, which also turns every failure into a sentence."""

    def __init__(
        self, name: str, contact: str, timeout: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        super().__init__()
        contact = quote(contact.strip(), safe=f"{punctuation} ")  # A header is ASCII.
        self.headers["From"] = contact
        contact = _CRAWLER_WORD.sub(lambda letter: f"%{ord(letter[0]):X}", contact)
        self.headers["User-Agent"] = f"guesselo/{version('guesselo')} (Discord bot; {contact})"
        self._name, self._timeout, self._clock = name, timeout, clock
        self._lock = threading.Lock()
        self._paused_until, self._deadline = -math.inf, math.inf
        self._is_closed = False
        self._adapter = HangUpAdapter()
        for scheme in ("http://", "https://"):
            self.mount(scheme, self._adapter)

    @property
    def pause_left(self) -> float:
        return max(0.0, self._paused_until - self._clock())

    def close(self) -> None:
        """It also ends a request that another thread is waiting on."""
        self._is_closed = True
        super().close()

    def get_redirect_target(self, resp: requests.Response) -> None:
        """None is followed unasked, so that no other host is ever contacted."""

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        self._deadline = time.perf_counter() + TIMEOUTS_A_REQUEST * self._timeout
        options.update(timeout=self._timeout, stream=True)
        response = super().send(request, **options)
        if response.status_code != 200:
            raise StatusError(response)
        if "html" in response.headers.get("Content-Type", ""):
            raise _WebPageError
        response.encoding = "utf-8"
        response.iter_content = _bounded(response.iter_content)  # type: ignore[method-assign]
        return response

    @contextmanager
    def turn(self, not_found: str, quota: Quota | None = None) -> Iterator[None]:
        with self._lock:
            if self.pause_left:
                raise self._slow_down()
            if quota and quota.paused_until > self._clock():
                raise self._used_up(quota)
            try:
                with self._in_time():
                    yield
            except StatusError as error:
                if quota and error.status == 429:
                    quota.paused_until = self._clock() + max(quota.pause, error.retry_after)
                    raise self._used_up(quota) from None
                raise self._refusal(error, not_found) from None
            except ApiError as error:
                if not isinstance(error.error, _NO_ANSWER):
                    raise  # berserk wraps a request that we built wrongly too.
                raise self._silence() from error
            except _NO_ANSWER as error:
                raise self._silence() from error
            except _UNREADABLE as error:
                raise ServiceError(
                    f"{self._name} sent a reply that I could not read. Try again shortly."
                ) from error

    @contextmanager
    def _in_time(self) -> Iterator[None]:
        # Two threads read it, and a simulated `monotonic` would give each a time of its own.
        self._deadline = math.inf
        try:
            with self._adapter.hanging_up_when(
                lambda: self._is_closed or time.perf_counter() > self._deadline
            ):
                yield
        finally:
            if self._adapter.has_hung_up:  # What was read may look whole, or break in any way.
                raise requests.Timeout

    def _refusal(self, error: StatusError, not_found: str) -> Exception:
        status = error.status
        if status in (404, 410) and not error.is_the_sites_fault:
            return NotFoundError(not_found)
        if status == 429:
            self._paused_until = self._clock() + max(PAUSE_SECONDS, error.retry_after)
            return self._slow_down()
        if status == 401 and "Authorization" in self.headers:
            # A private study answers 401 too, but does not speak of the token.
            kind = ServiceError if b"token" in error.reason else ForbiddenError
            return kind(f"{self._name} rejected this bot's token; its operator must renew it.")
        if status in (401, 403):
            return ForbiddenError(
                f"{self._name} is blocking this bot's requests ({status}). "
                "Try again later, or paste the PGN."
            )
        return ServiceError(f"{self._name} answered with an error ({status}). Try again shortly.")

    def _silence(self) -> ServiceError:
        return ServiceError(f"{self._name} is not answering. Try again shortly.")

    def _slow_down(self) -> ServiceError:
        return ServiceError(
            f"{self._name} asked me to slow down. "
            f"Try again in {math.ceil(self.pause_left)} seconds, or paste the PGN."
        )

    def _used_up(self, quota: Quota) -> ServiceError:
        minutes = max(2, math.ceil((quota.paused_until - self._clock()) / 60))
        return ServiceError(
            f"{self._name} allows this bot no more {quota.what} for now. "
            f"Try again in {minutes} minutes. Links to games still work."
        )


def _bounded(read: Callable[..., Iterator[Any]]) -> Callable[..., Iterator[Any]]:
    def chunks(*arguments: Any, **options: Any) -> Iterator[Any]:
        size = 0
        for chunk in read(*arguments, **options):
            size += len(chunk)
            if size > _MAX_REPLY_BYTES:
                raise requests.Timeout
            yield chunk

    return chunks

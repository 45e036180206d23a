"""One site's requests: named, bounded in time, one at a time, and paused after a 429."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

import requests
from berserk.exceptions import BerserkError

from games.errors import InputError, ServiceError

PAUSE_SECONDS = 60
_MAX_REPLY_BYTES = 64 * 2**20


class NotFoundError(InputError):
    """The site has no such game, study or user."""


class _StatusError(Exception):
    def __init__(self, status: int) -> None:
        self.status = status


class SiteSession(requests.Session):
    """Use it inside `turn`, which also turns every failure into a sentence."""

    def __init__(
        self, name: str, contact: str, timeout: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        super().__init__()
        self.headers["User-Agent"] = f"guesselo/{version('guesselo')} (Discord bot; {contact})"
        self._name, self._timeout, self._clock = name, timeout, clock
        self._lock = threading.Lock()
        self._paused_until = -math.inf
        self._open: list[requests.Response] = []

    @property
    def pause_left(self) -> float:
        return max(0.0, self._paused_until - self._clock())

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        # Redirects are not followed, so that no other host is ever contacted.
        options.update(timeout=self._timeout, allow_redirects=False, stream=True)
        response = super().send(request, **options)
        self._open.append(response)
        if response.status_code != 200:
            raise _StatusError(response.status_code)
        if "html" in response.headers.get("Content-Type", ""):
            raise ValueError("a web page in place of data")
        response.encoding = "utf-8"
        response.iter_content = self._bounded(response.iter_content)  # type: ignore[method-assign]
        return response

    def _bounded(self, read: Callable[..., Iterator[Any]]) -> Callable[..., Iterator[Any]]:
        """The socket's time-out alone would let a reply drip in for ever."""
        deadline = time.monotonic() + 3 * self._timeout

        def chunks(*arguments: Any, **options: Any) -> Iterator[Any]:
            size = 0
            for chunk in read(*arguments, **options):
                size += len(chunk)
                if time.monotonic() > deadline or size > _MAX_REPLY_BYTES:
                    raise requests.Timeout
                yield chunk

        return chunks

    @contextmanager
    def turn(self, not_found: str) -> Iterator[None]:
        with self._lock:
            if self.pause_left:
                raise self._slow_down()
            try:
                yield
            except _StatusError as error:
                raise self._refusal(error.status, not_found) from None
            except (BerserkError, requests.ConnectionError, requests.Timeout) as error:
                raise ServiceError(f"{self._name} is not answering. Try again shortly.") from error
            except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
                raise ServiceError(
                    f"{self._name} sent a reply that I could not read. Try again shortly."
                ) from error
            finally:
                while self._open:
                    self._open.pop().close()

    def _refusal(self, status: int, not_found: str) -> Exception:
        if status in (403, 404, 410):
            return NotFoundError(not_found)
        if status == 429:
            self._paused_until = self._clock() + PAUSE_SECONDS
            return self._slow_down()
        if status == 401 and "Authorization" in self.headers:
            return ServiceError(
                f"{self._name} rejected this bot's token; its operator must renew it."
            )
        return ServiceError(f"{self._name} answered with an error ({status}). Try again shortly.")

    def _slow_down(self) -> ServiceError:
        return ServiceError(
            f"{self._name} asked me to slow down. "
            f"Try again in {math.ceil(self.pause_left)} seconds, or paste the PGN."
        )

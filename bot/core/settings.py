"""The operator's settings, from the environment or a `.env` file."""

import os
import unicodedata
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import unquote, urlsplit

import chardet
import platformdirs
from dotenv.parser import parse_stream
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from games.encodings import ENCODINGS
from games.errors import InputError
from models.shipped import model_path
from workers.config import Budget, ScorerConfig

_QUOTES = "\"'“”„‘’«»"
# Between double quotes, .env takes the backslashes of "C:\new\tools" for escapes.
_BACKSLASHES = str.maketrans(
    {code: f"\\{name}" for code, name in zip("\a\b\f\n\r\t\v", "abfnrtv", strict=True)}
)
_NOT_TEXT = (
    ".env is not plain text in one encoding, as happens when PowerShell's >> adds to it. "
    "Write it again in an editor, and save it as UTF-8."
)


def _visible(text: str) -> str:
    """Without the zero-width characters that come along when copying from a page or a chat."""
    return "".join(each for each in text if unicodedata.category(each) != "Cf")


def _as_meant(value: object) -> object:
    """Without the spaces and the curly quotes that a phone or a word processor puts around it."""
    if not isinstance(value, str):
        return value
    value = _visible(value).strip()
    return value[1:-1].strip() if value[1:] and {value[0], value[-1]} <= set(_QUOTES) else value


def _with_backslashes(path: object) -> object:
    return path.translate(_BACKSLASHES) if isinstance(path, str) else path


def _bare_token(token: object) -> object:
    if not isinstance(token, str):
        return token
    token = token.strip(_QUOTES)
    if not (token.isascii() and token.isprintable()):
        raise ValueError("it holds a character that no token has; copy it again")
    return token


def _url(*schemes: str, is_base: bool = True) -> AfterValidator:
    """Paths are added to a base, so it loses its last slash."""

    def check(value: str) -> str:
        parts = urlsplit(value)
        if parts.scheme not in schemes or not parts.hostname or parts.port == 0:
            raise ValueError(f"it must be an address that starts with {schemes[0]}://")
        return value.rstrip("/") if is_base else value

    return AfterValidator(check)


def _known_to_redis(url: str) -> str:
    if "?" in url:
        import redis

        try:
            redis.ConnectionPool.from_url(url).make_connection()  # It does not connect yet.
        except (TypeError, redis.RedisError) as error:
            raise ValueError("Redis does not know an option after its question mark") from error
    return url


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


_Http = Annotated[str, _url("https", "http")]
_Socket = Annotated[str, _url("wss", "ws", is_base=False)]
_Redis = Annotated[str, _url("redis", "rediss"), AfterValidator(_known_to_redis)]
_Token = Annotated[SecretStr, BeforeValidator(_bare_token)]
_AS_A_PATH = BeforeValidator(_with_backslashes)
_Port = Annotated[int, Field(ge=1, le=65535)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_ignore_empty=True, extra="ignore", str_strip_whitespace=True, frozen=True
    )

    discord_token: _Token | None = None
    discord_api_url: _Http | None = None
    discord_gateway_url: _Socket | None = None
    redis_url: _Redis | None = None
    stockfish_path: Annotated[str | None, _AS_A_PATH] = None
    lichess_url: _Http = "https://lichess.org"
    lichess_token: _Token | None = None
    chesscom_url: _Http = "https://api.chess.com"
    twitch_url: _Socket = "wss://irc-ws.chat.twitch.tv:443"
    guesselo_data: Annotated[Path, _AS_A_PATH] = Field(
        default_factory=lambda: platformdirs.user_data_path("guesselo")
    )
    guesselo_model: Annotated[str | None, _AS_A_PATH] = None
    guesselo_cores: int = Field(default_factory=lambda: min(_cores(), 4), ge=1, le=256)
    guesselo_engine_nodes: int = Field(default=Budget.nodes, ge=100, le=5_000_000)
    guesselo_contact: str = "self-hosted, no contact given"
    guesselo_timeout: float = Field(default=10, gt=0, le=120)
    guesselo_fill_pool: bool = True
    guesselo_health_port: _Port | None = None
    guesselo_log_format: Literal["json", "text"] | None = None
    guesselo_show_port: _Port | None = None
    guesselo_show_host: str = "127.0.0.1"
    guesselo_show_url: _Http | None = None

    @model_validator(mode="before")
    @classmethod
    def _as_pasted(cls, given: dict[str, object]) -> dict[str, object]:
        # A clean name comes last and wins, as the environment's must.
        names = sorted(given, key=lambda name: name == _visible(name))
        meant = {_visible(name): _as_meant(given[name]) for name in names}
        return {name: value for name, value in meant.items() if value != ""}

    @property
    def database(self) -> Path:
        return self.guesselo_data.expanduser() / "guesselo.sqlite3"

    def scorer(self, engines: int) -> ScorerConfig:
        budget = Budget(nodes=self.guesselo_engine_nodes)
        return ScorerConfig(model_path(self.guesselo_model), self.stockfish_path, engines, budget)

    def secrets(self) -> list[str]:
        tokens = [
            each.get_secret_value() for each in (self.discord_token, self.lichess_token) if each
        ]
        password = urlsplit(self.redis_url or "").password or ""
        return [each for each in (*tokens, password, unquote(password)) if each]


def load_settings() -> Settings:
    # A hardened container's user may have no home, and then asking for any of its folders raises.
    # Docker gives such a user "/", which is only unwritable.
    if not Path(os.path.expanduser("~")).is_absolute():  # noqa: PTH111 - Path's would raise.
        os.environ["HOME"] = "/"
    dotenv, encoding = Path(".env"), None
    if dotenv.is_file():  # Notepad and PowerShell add byte order marks or write UTF-16.
        encoding = chardet.detect(dotenv.read_bytes(), include_encodings=ENCODINGS)["encoding"]
        _check_lines(dotenv, encoding)
    try:
        return Settings(_env_file=dotenv, _env_file_encoding=encoding)  # type: ignore[call-arg]
    except ValidationError as error:
        problem = error.errors()[0]
        reason = problem["msg"].removeprefix("Value error, ")
        name = str(problem["loc"][0]).upper()
        raise InputError(f"The setting {name} is wrong: {reason[0].lower()}{reason[1:]}.") from None


def _check_lines(dotenv: Path, encoding: str | None) -> None:
    """pydantic-settings would pass over a line that it cannot read, and use the default."""
    if encoding is None:
        raise InputError(_NOT_TEXT)
    try:
        with dotenv.open(encoding=encoding) as file:
            lines = list(parse_stream(file))
    except UnicodeError:
        raise InputError(_NOT_TEXT) from None
    for line in lines:
        name, written = _visible(line.key or ""), line.original.string
        if not (name.isascii() and name.isprintable()):
            raise InputError(_NOT_TEXT)
        # After a backslash a quote does not close, and the value swallows the next lines.
        runs_on = name.lower() in Settings.model_fields and "\n" in written.strip()
        if line.error or runs_on:
            number = line.original.line + written.removesuffix(written.lstrip()).count("\n")
            raise InputError(
                f"Line {number} of .env cannot be read. Write it as NAME=value, "
                "and a path that ends in a backslash without quotes."
            )

"""Words that settings of every kind are typed in."""


def is_off(text: str) -> bool:
    return text.strip().lower() in ("off", "none", "never", "no", "0")


def index_in(names: tuple[str, ...], word: str) -> int | None:
    """By its first three letters or more."""
    fits = (index for index, name in enumerate(names) if name.lower().startswith(word))
    return next(fits, None) if len(word) >= 3 else None

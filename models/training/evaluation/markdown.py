"""Tables that read in a terminal and paste into the docs."""

from collections.abc import Iterable, Sequence


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def label(*parts: str) -> str:
    return ", ".join(part for part in parts if part and part != "as given")

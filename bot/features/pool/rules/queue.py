"""A game in a server's queue."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Queued:
    id: int
    submitter: int | None
    speed: str | None
    from_site: bool
    approved: bool

    def awaits_a_host(self, *, needs_approval: bool) -> bool:
        return not self.approved and (needs_approval or not self.from_site)

"""The encoder of each network design."""

from typing import Literal

from models.rating.bennett import BennettEncoder
from models.rating.encoding import Encoder
from models.rating.evidence import EvidenceEncoder
from models.rating.ratingnet import RatingNetEncoder
from models.rating.studied import StudiedEncoder, TacticalEncoder

Design = Literal["evidence", "bennett", "ratingnet"]
ENCODERS: dict[Design, type[Encoder]] = {
    "evidence": TacticalEncoder,
    "bennett": BennettEncoder,
    "ratingnet": RatingNetEncoder,
}
_EARLIER: dict[Design, list[type[Encoder]]] = {"evidence": [EvidenceEncoder, StudiedEncoder]}


def encoder_of(design: Design, version: int) -> type[Encoder] | None:
    """Every encoder that a release has had is kept, so that operators' models go on working."""
    known = [ENCODERS[design], *_EARLIER.get(design, [])]
    return next((each for each in known if each.version == version), None)

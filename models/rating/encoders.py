"""The encoder of each network design."""

from typing import Literal

from models.rating.bennett import BennettEncoder
from models.rating.encoding import Encoder
from models.rating.evidence import EvidenceEncoder
from models.rating.ratingnet import RatingNetEncoder

Design = Literal["evidence", "bennett", "ratingnet"]
ENCODERS: dict[Design, type[Encoder]] = {
    "evidence": EvidenceEncoder,
    "bennett": BennettEncoder,
    "ratingnet": RatingNetEncoder,
}

"""What a guess is worth."""

MOST_POINTS = 1000
_HALF_POINTS_ERROR = 200
# A board ranks by mean points, counting these poor rounds too, so that one lucky guess is not top.
PHANTOM_ROUNDS, PHANTOM_POINTS = 4, 300


def points(error: int) -> int:
    return round(MOST_POINTS / (1 + (error / _HALF_POINTS_ERROR) ** 2))

"""How long to wait before trying again."""

from tenacity import RetryCallState, Retrying, wait_exponential, wait_random_exponential


class BackOff:
    """Pauses that double from `first` to `longest` seconds, each cut by up to half at random.

    `wait` is for tenacity's own loops. `pause` is for work that counts its failures elsewhere.
    """

    def __init__(self, first: float, longest: float) -> None:
        half = first / 2, longest / 2
        self.wait = wait_exponential(*half) + wait_random_exponential(*half)

    def pause(self, failures: int) -> float:
        state = RetryCallState(Retrying(), None, (), {})
        state.attempt_number = failures
        return self.wait(state)

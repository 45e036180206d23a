"""The two kinds of expected failure. Anything else is a bug."""


class InputError(Exception):
    """The input is wrong. The message is a sentence for the person who gave it."""


class NothingFoundError(InputError):
    """The input holds no game at all, so another source may be tried."""


class ServiceError(Exception):
    """An outside service failed. The message is a sentence that names it."""

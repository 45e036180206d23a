"""The least that can stand for a member who asked to be forgotten."""

import hashlib


def alias(member: int) -> int:
    """It knows the member again, but names nobody: billions of possible ids share each one.

    It is negative, as no id is. SQL has it as `alias(member)`.
    """
    digest = hashlib.blake2b(str(member).encode(), digest_size=4).digest()
    return -1 - int.from_bytes(digest)

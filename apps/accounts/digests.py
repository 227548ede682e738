import hashlib
import json

# Made once, since a study takes a digest of each of its sentences.
_encode = json.JSONEncoder(sort_keys=True, default=str).encode


def digest(*parts: object) -> str:
    """A short mark of some values, by which to tell that they have changed. Many are stored, so keep its bytes."""
    return hashlib.blake2b(_encode(parts).encode(), digest_size=8).hexdigest()

import hashlib
import json


def digest(*parts: object) -> str:
    """A short mark of some values, by which to tell that they have changed. Many are stored, so keep its bytes."""
    return hashlib.blake2b(json.dumps(parts, sort_keys=True, default=str).encode(), digest_size=8).hexdigest()

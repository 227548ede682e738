"""What the operator sets that several groups of settings depend on."""

from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from config.data_folder import data_folder


class Env(environ.Env):
    def get_value(self, var: str, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().get_value(var, *args, **kwargs)
        except ValueError as error:
            raise ImproperlyConfigured(f"The value of {var} cannot be read: {error}") from error


env = Env()


def require(condition: bool, message: str) -> None:
    if not condition:
        raise ImproperlyConfigured(message)


def address(name: str, *schemes: str) -> str:
    """A variable that is empty or holds a URL. It may hold a password too, so no message repeats it."""
    value = env.str(name, "")
    try:
        parts = urlsplit(value)
        readable = parts.scheme in schemes and parts.port != 0
    except ValueError:
        readable = False
    require(readable or not value, f"{name} must be a URL that begins with {' or '.join(f'{s}://' for s in schemes)}.")
    return value


DATA_DIR = data_folder()
# The address that users type, for links in e-mail. With https, cookies are secure and a TLS proxy is assumed.
SITE_URL = address("GNOMI_URL", "https", "http").rstrip("/") or f"http://127.0.0.1:{env.int('GNOMI_PORT', 8000)}"
SITE_HOST = urlsplit(SITE_URL).hostname
BEHIND_TLS = SITE_URL.startswith("https://")

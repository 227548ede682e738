"""What the operator sets that several groups of settings depend on."""

from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from config.data_folder import data_folder

YES, NO = ("true", "yes", "y", "on", "ok", "1"), ("false", "no", "n", "off", "0")


class Env(environ.Env):
    def get_value(
        self, var: str, cast: Any = None, default: Any = environ.Env.NOTSET, parse_default: bool = False
    ) -> Any:
        """The value as it stands, or the default for an empty one.

        The library would take `$name` for another variable, and any word that it does not know for “false”.
        """
        if not (value := self.ENVIRON.get(var, "")):
            require(default is not self.NOTSET, f"Set the {var} environment variable.")
            return default
        require(cast is not bool or value.strip().lower() in YES + NO, f"{var} must be true or false, and no more.")
        try:
            return self.parse_value(value, cast)
        except ValueError as error:
            raise ImproperlyConfigured(f"The value of {var} cannot be read: {error}") from error


env = Env()


def require(condition: bool, message: str) -> None:
    if not condition:
        raise ImproperlyConfigured(message)


def address(name: str, *schemes: str) -> str:
    """A variable that is empty or holds a URL. It may hold a password too, so no message repeats it."""
    value = env.str(name, "")
    begins = value.lower().startswith(tuple(f"{scheme}:" for scheme in schemes))
    require(begins or not value, f"{name} must be a URL that begins with {' or '.join(f'{s}://' for s in schemes)}.")
    try:
        parts = urlsplit(value)
        # A password that ends the host early would be sent to another server, or be cut short.
        cut = parts.netloc and ("#" in value or "@" in (parts.path or parts.query))
        readable = parts.port != 0 and not cut
    except ValueError:
        readable = False
    advice = "Check its port, and percent-encode any # / ? [ or ] in its password (%23 %2F %3F %5B %5D)."
    require(readable, f"{name} cannot be read as a URL. {advice}")
    return value


DATA_DIR = data_folder()
PORT = env.int("GNOMI_PORT", 8000)
# The address that users type, for links in e-mail. With https, cookies are secure and a TLS proxy is assumed.
SITE_URL = address("GNOMI_URL", "https", "http").rstrip("/") or f"http://127.0.0.1:{PORT}"
SITE_HOST = urlsplit(SITE_URL).hostname
BEHIND_TLS = SITE_URL.startswith("https://")

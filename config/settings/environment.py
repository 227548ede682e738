"""What the operator sets that several groups of settings depend on."""

from urllib.parse import urlsplit

import environ

from config.folders import data_folder

env = environ.Env()

DATA_DIR = data_folder()
# The address that users type, for links in e-mail. With https, cookies are secure and a TLS proxy is assumed.
SITE_URL = env.str("GNOMI_URL", "").rstrip("/") or f"http://127.0.0.1:{env.int('GNOMI_PORT', 8000)}"
SITE_HOST = urlsplit(SITE_URL).hostname
BEHIND_TLS = SITE_URL.startswith("https://")

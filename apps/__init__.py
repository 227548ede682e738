"""Turns the libraries' telemetry off, whatever the environment says.

They read these variables as they load, and every way into Gnomi imports this package before any of them.
"""

import os

os.environ.update(
    # Its own `disable_telemetry_events()` comes too late: by then it has stored a device id and queued an event.
    ORT_DISABLE_TELEMETRY="1",
    # These two download the encoder.
    HF_HUB_DISABLE_TELEMETRY="1",
    HF_XET_TELEMETRY_ENABLED="0",
)

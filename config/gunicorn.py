"""Gunicorn's settings under `gnomi serve`."""

threads = 4
timeout = 300
graceful_timeout = 5
loglevel = "warning"

"""Log lines that cannot hold comment text."""

import logging
import traceback
from typing import Any


class Formatter(logging.Formatter):
    """Shows where an exception arose and its type. Its message may quote the data, so that is left out."""

    def formatException(self, ei: Any) -> str:
        kind, _, trace = ei
        return "".join(traceback.format_tb(trace)) + getattr(kind, "__qualname__", "")

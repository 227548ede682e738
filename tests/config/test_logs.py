import logging
import sys

from config.logs import Formatter


def test_a_line_has_neither_an_exceptions_message_nor_an_addresses_query():
    comment = "the " + "marzipan"
    try:
        try:
            raise KeyError(comment)
        except KeyError as error:
            raise ValueError(comment) from error
    except ValueError:
        # As gunicorn logs a request that fails outside Django.
        arguments = ("GET", "/north/search/?q=marzipan")
        record = logging.LogRecord("web", logging.ERROR, "", 0, "Error handling %s %s", arguments, sys.exc_info())
    line = Formatter().format(record)
    assert "marzipan" not in line
    assert "GET /north/search/\n" in line and "test_logs.py" in line and line.endswith("ValueError")

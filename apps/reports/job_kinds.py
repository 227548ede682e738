"""The names of the jobs that make reports."""

BUILD = "build"
BUILD_TOTALS = "build_totals"
ARCHIVE = "archive"
WRITE = "write"
REDACT = "redact"
ANNOUNCE = "announce"

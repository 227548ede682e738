"""Running jobs in the test's own process."""

from apps.jobs.runner import run_next


def drain() -> None:
    """Run jobs in this process until none can be claimed."""
    while run_next():
        pass

import gc
import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

# As the `gnomi` command does: the collector would walk the loaded models too often.
gc.set_threshold(100_000)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def institution(db):
    """An institution, with its scope entered. Requests and jobs enter their own, so they never inherit this one."""
    from apps.accounts.models import within
    from tests import factories

    made = factories.institution()
    with within(made):
        yield made


@pytest.fixture
def page(live_server, monkeypatch):
    """A page in a real Chromium. Any script error or blocked resource fails the test."""
    from playwright.sync_api import sync_playwright

    # Playwright keeps an event loop running in this thread, which Django would take for asynchronous code.
    monkeypatch.setitem(os.environ, "DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("chromium-browser")
        )
        tab = browser.new_page(base_url=live_server.url)
        tab.set_default_timeout(60_000)
        faults = []
        tab.on("pageerror", lambda error: faults.append(str(error)))
        tab.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        yield tab
        browser.close()
    assert not faults


@pytest.fixture
def ada(institution):
    """An administrator."""
    from tests import factories

    return factories.member("admin", name="ada")


@pytest.fixture
def una(institution):
    """A member of the evaluation unit."""
    from tests import factories

    return factories.member("unit", name="una")

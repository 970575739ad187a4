import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def show(browser):
    """Opens a file offline, and fails the test on any error in the page or any request."""
    context = browser.new_context(viewport={"width": 1280, "height": 900}, offline=True)
    context.set_default_timeout(20_000)
    troubles = []

    def show(file, tab=None):
        page = context.new_page()
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("console", lambda message: troubles.append(message.text))
        page.on("dialog", lambda dialog: troubles.append(dialog.message))
        page.goto(Path(file).resolve().as_uri())
        page.on(
            "request", lambda request: request.url.startswith("blob") or troubles.append(request)
        )
        if tab:
            page.get_by_role("tab", name=tab).click()
        return page

    yield show
    context.close()
    assert troubles == []

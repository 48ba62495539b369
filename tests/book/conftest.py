import json
import os
import subprocess
import sys

import pytest
from playwright.sync_api import sync_playwright

from helpers._io.files import BOOK_ROOT
from helpers.publish.pdf import find_browser
from helpers.publish.sources import REPORT, sources_fingerprint

DEFAULTS = {"corpus": "WikiText-2", "min_count": 50, "vectors": None, "seed": 0, "reading": {}}


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The default book: the one that `make book` left, if it is current, or else a new one."""
    folder = BOOK_ROOT / "_build" / "html"
    if (folder / REPORT).exists():
        wanted = DEFAULTS | {"sources": sources_fingerprint()}
        if wanted.items() <= json.loads((folder / REPORT).read_text("utf-8")).items():
            return folder
    folder = tmp_path_factory.mktemp("site")
    subprocess.run([sys.executable, "-m", "helpers", "build", "--out", folder], check=True)
    return folder


@pytest.fixture(scope="session")
def report(site):
    return json.loads((site / REPORT).read_text("utf-8"))


@pytest.fixture(scope="session")
def browser():
    program = find_browser()
    if program is None:
        reason = "No Chromium on PATH: install it, or name it in the variable CHROMIUM."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with sync_playwright() as playwright:
        flags = ["--enable-unsafe-swiftshader", "--disable-background-networking"]
        yield playwright.chromium.launch(executable_path=program, args=flags)


@pytest.fixture
def tab(browser):
    """A browser tab. Its ``faults`` list errors, and requests to other hosts, which are blocked."""
    context = browser.new_context(viewport={"width": 1300, "height": 900})
    context.set_default_timeout(90_000)
    page = context.new_page()
    page.faults = []

    def block(route):
        page.faults.append(f"request to {route.request.url}")
        route.abort()

    context.route(lambda url: url.startswith("http") and "//127.0.0.1:" not in url, block)
    page.on("console", lambda m: page.faults.append(m.text) if m.type == "error" else None)
    page.on("pageerror", lambda error: page.faults.append(str(error)))
    yield page
    context.close()

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser import chromium
from tests.conftest import skip

DESK, PHONE = {"width": 1280, "height": 900}, {"width": 375, "height": 740}

expect.set_options(timeout=60_000)


def launch_browser():
    with sync_playwright() as playwright, pytest.MonkeyPatch.context() as patch:
        # Playwright leaves an event loop running, in which Django would refuse any query.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        if not (path := chromium.find(playwright)):
            skip("No Chromium was found. `make test` installs one.")
        with playwright.chromium.launch(executable_path=path, args=chromium.QUIET) as browser:
            yield browser


# The tests in this folder share it. Each page that they open has its own cookies and storage.
browser = pytest.fixture(launch_browser, scope="package")


@pytest.fixture
def open_page(browser):
    """Opens pages that fail the test on a script error, a request to another host, or anything
    that the content security policy blocks."""
    problems = []

    def watch(request):
        if not request.url.startswith("http://127.0.0.1:"):
            problems.append(request.url)

    def listen(message):
        if "content security policy" in message.text.lower():
            problems.append(message.text)

    def open_page(url, viewport=DESK, **options):
        context = browser.new_context(viewport=viewport, **options)
        context.on("console", listen)
        page = context.new_page()
        page.on("pageerror", problems.append)
        page.on("request", watch)
        page.goto(url)
        return page

    open_page.problems = problems
    yield open_page
    for context in browser.contexts:
        context.close()
    assert problems == []


def fits_its_width(page):
    return page.evaluate("document.documentElement.scrollWidth <= window.innerWidth")

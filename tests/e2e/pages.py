"""Real headless Chromium, for the tests of the dashboard and of the reports."""

import shutil

import pytest
from conftest import PATIENCE_S
from playwright.sync_api import expect, sync_playwright

MARKUP = "<img src=x onerror=alert(1)></script><b>&amp;"


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=1000 * PATIENCE_S)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu"]
        )


@pytest.fixture
def page(browser):
    """A page that fails its test on any error or dialog that is left in `page.problems`."""
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(1000 * PATIENCE_S)
    page.problems, page.requested = [], []
    page.on("console", lambda line: line.type == "error" and page.problems.append(line.text))
    page.on("pageerror", lambda error: page.problems.append(error.stack))
    page.on("dialog", lambda dialog: (page.problems.append("dialog"), dialog.dismiss()))
    page.on("request", lambda request: page.requested.append(request.url))
    yield page
    page.close()
    assert page.problems == []


def figure(page, title):
    return page.locator("figure").filter(has=page.get_by_role("heading", name=title, exact=True))


def has_colour(plot, colour):
    """Whether a figure's plot has a pixel of this [red, green, blue]."""
    return plot.locator(".plot canvas").first.evaluate(
        """(canvas, colour) => {
          const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
          return data.some((_, i) => i % 4 === 0 && colour.every((c, j) => data[i + j] === c));
        }""",
        colour,
    )


def assert_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.wait_for_function("() => document.querySelector('.plot canvas').clientWidth < 360")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

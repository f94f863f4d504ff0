"""The page in a real browser: from the command to the first question, and from key to picture."""

import random
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright

from alcore import Project
from alcore.encoders import weights
from alcore.project import demo
from alcore.ui.dealing import QUEUE
from benchmarks.common import Timing, photographs, synthetic
from tests.browser.driver import QUESTION, App, launch_browser, press, settle, showing

KEYS = 60
PAUSE = 0.2, 0.3  # seconds after each item appears: as fast as anyone answers
WINDOW = {"width": 1366, "height": 768}

# From the key's own time stamp until the frame with the next picture has been drawn: a message
# posted during a frame is handled after it.
STOPWATCH = """selector => {
    Object.assign(window, {delays: []});
    let pressed = null;
    addEventListener("keydown", event => pressed = event.timeStamp, true);
    const card = document.querySelector(selector);
    new MutationObserver(() => {
        if (pressed === null || !card.dataset.item) return;
        const [since, channel] = [pressed, new MessageChannel()];
        pressed = null;
        channel.port1.onmessage = () => delays.push(performance.now() - since);
        channel.port2.postMessage(0);
    }).observe(card, {attributeFilter: ["data-item", "data-label"]});
}"""
_CLICK_ON_THE_DEMO = """() => {
    const buttons = [...document.querySelectorAll("button")];
    const demo = buttons.find(button => button.textContent.includes("Try the demo"));
    demo?.click();
    return demo;
}"""


def timings(scratch: Path, scale: int) -> Iterator[Timing]:
    with sync_playwright() as playwright:
        browser = launch_browser(playwright)
        if scale == 1:
            yield _demo(browser)
            with _opened(browser, demo.open_demo("document")) as (page, app, _):
                yield _keys(page, app, "Key to next document", "the demo")

        weights.prepare()
        count = 2000 * scale
        folder, began = photographs(scratch, count), time.perf_counter()
        # The New project page does the same, after the user has chosen the folder.
        project = Project.create(scratch / "new", folder, "fox, deer, badger", encode=False)
        made = time.perf_counter() - began
        with _opened(browser, project) as (page, app, seconds):
            work, size = "A new folder to its first question", f"{count:,} of 12 megapixels"
            yield Timing("page", work, size, made + seconds, _peak(app), target=30)

        items = 10_000 * scale
        project = synthetic(scratch / "large", items, labels=12, answers=items // 5)
        size = f"{items:,} items, {items // 5:,} answers"
        with _opened(browser, project) as (page, app, seconds):
            work = "Opening after an import, to the first question"
            yield Timing("page", work, size, seconds, _peak(app), target=5)
            yield _keys(page, app, "Key to next picture", size)
        with _opened(browser, project) as (page, app, seconds):
            began = time.perf_counter() - seconds
            yield Timing("page", "Reopening, to the first question", size, seconds, _peak(app), 5)
            for _ in range(QUEUE + 1):
                time.sleep(1)
                press(page, "n")
            showing(page)
            work, seconds = (
                "Reopening, to the seventh, at a key a second",
                time.perf_counter() - began,
            )
            yield Timing("page", work, size, seconds, _peak(app))
        project.add(photographs(scratch / "more", 300, distinct=300), encode=False)
        with _opened(browser, project) as (page, app, _):
            row = _keys(page, app, "Key to next picture, during encoding", size)
            if (status := project.status()).encoded < status.items:  # on a GPU it may be over
                yield row


@contextmanager
def _opened(browser: Browser, project: Project) -> Iterator[tuple[Page, App, float]]:
    """With the seconds from `alcore open` to the first question."""
    with browser.new_context(viewport=WINDOW) as context:
        page = context.new_page()
        page.set_default_timeout(300_000)
        began = time.perf_counter()
        with App.alcore("open", project.path) as app:
            page.goto(app.url, wait_until="commit")
            showing(page)
            yield page, app, time.perf_counter() - began


def _demo(browser: Browser) -> Timing:
    with browser.new_context(viewport=WINDOW) as context:
        page = context.new_page()
        page.set_default_timeout(300_000)
        began = time.perf_counter()
        with App.alcore() as app:
            page.goto(app.url, wait_until="commit")
            page.wait_for_function(_CLICK_ON_THE_DEMO, polling=25)
            showing(page)
            seconds = time.perf_counter() - began
            return Timing("page", "`alcore` to the demo's first question", "", seconds, _peak(app))


def _keys(page: Page, app: App, work: str, size: str) -> Timing:
    """With the model learning and the curves live."""
    rng = random.Random(0)
    page.wait_for_function("() => document.querySelector('.js-plotly-plot')?.on")
    page.evaluate(STOPWATCH, QUESTION)
    for done in range(1, KEYS + 1):
        time.sleep(rng.uniform(*PAUSE))
        page.keyboard.press("y" if rng.random() < 0.3 else "n")
        time.sleep(0.05)
        page.wait_for_function(f"() => delays.length >= {done}", polling=25)
    settle(page)
    tail = float(np.percentile(page.evaluate("delays"), 95)) / 1000
    return Timing("page", f"{work}, 95th percentile", size, tail, _peak(app), target=0.05)


def _peak(app: App) -> float | None:
    """The app's own process, without the encoder's or the browser's. Linux alone tells it."""
    status = Path(f"/proc/{app.process.pid}/status")
    return (
        int(re.findall(r"VmHWM:\s*(\d+)", status.read_text())[0]) / 1e3 if status.exists() else None
    )

"""The web app in Chromium: clicks on solved flops, and the page while a solve runs."""

import argparse
import re
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from harness import PeerMissing, Row
from postflop_spots import PUBLISHED

import regretless as rl

PEERS = ["starlette", "uvicorn", "playwright"]
_FLOPS = {name: spot for name, spot in PUBLISHED.items() if name.startswith("Flop")}
_MOST_MILLISECONDS = 200

# Clicks the button, and gives the milliseconds until the frame after `awaited` is on the page has been drawn.
_TIMED_CLICK = """async ([selector, place, awaited]) => {
  const target = [...document.querySelectorAll(selector)].at(place), old = document.querySelector(awaited);
  const began = performance.now(), frame = () => new Promise(requestAnimationFrame);
  target.click();
  while ([old, null].includes(document.querySelector(awaited))) await frame();
  await frame();
  return performance.now() - began;
}"""
_CHECK, _BET = (("#choices .action", place, "#grid") for place in (0, 1))
_TO_THE_CARDS, _TO_THE_REPORT = (("#choices .action", 1, awaited) for awaited in (".deck", "#next-cards"))  # a call
_VIEWS = [(f"[data-key='{key}']", 0, "#grid") for key in ("Grid 1", "Grid 2", "Player 1", "hand TT", "Grid 0")]


@contextmanager
def served_page(*arguments: object) -> Iterator[Any]:
    """Open on `regretless serve`, which has a process of its own."""
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        raise PeerMissing("Chromium is not installed")
    command = [sys.executable, "-m", "regretless", "serve", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as playwright:
        try:
            page = playwright.chromium.launch(executable_path=chromium).new_page()
            page.set_default_timeout(300_000)
            page.goto(re.findall(r"http://\S+", server.stdout.readline())[0])
            yield page
        finally:
            server.send_signal(signal.SIGINT)


def _walk(page: Any) -> tuple[list[float], list[float]]:
    """Down two lines to the river, each node for the first time. The second list is for reports over the next card."""
    page.wait_for_selector("#grid")
    clicks, reports = [], []
    for street, card, awaits_report in ([_CHECK, _BET], 5, True), ([_BET], 20, False):
        for later in range(2):
            clicks += [page.evaluate(_TIMED_CLICK, click) for click in (*street, *_VIEWS)]
            if awaits_report:
                reports.append(page.evaluate(_TIMED_CLICK, _TO_THE_REPORT))
            else:  # the card is chosen at once, while its report is still being worked out
                clicks.append(page.evaluate(_TIMED_CLICK, _TO_THE_CARDS))
            clicks.append(page.evaluate(_TIMED_CLICK, (".deck button:enabled", card + later, "#grid")))
        clicks.append(page.evaluate(_TIMED_CLICK, ("#line button", 0, "#grid")))
    return clicks, reports


def _slowest(what: str, times: list[float]) -> Row:
    usual = f"{statistics.median(times):.0f} ms is the median of {len(times)}"
    return Row(what, usual, "", max(times), at_most=_MOST_MILLISECONDS, unit=" ms")


def clicks(options: argparse.Namespace) -> Iterator[Row]:
    for name, spot in _FLOPS.items():
        with tempfile.TemporaryDirectory() as folder:
            rl.postflop(**spot, target_pct=0.5, threads=2).save(file := Path(folder, "flop.rgl"))
            with served_page(file) as page:
                times, reports = _walk(page)
        yield _slowest(f"{name}: the slowest click", times)
        yield _slowest("The same: the slowest report over the next card", reports)


def clicks_while_solving(options: argparse.Namespace) -> Iterator[Row]:
    """The solve has every core, and its spot is the one that is browsed."""
    name, spot = next(iter(_FLOPS.items()))
    with tempfile.TemporaryDirectory() as folder:
        rl.postflop(**spot, iterations=10, threads=2).save(file := Path(folder, "flop.rgl"))
        with served_page(file) as page:
            page.get_by_role("button", name="Solve further").click()
            page.fill("[name=target_pct]", "0.00001")
            page.get_by_role("button", name="Go on").click()
            page.wait_for_selector("#task .plot")
            times, _ = _walk(page)
            assert page.is_visible("#task .plot")
    yield _slowest(f"{name}, while it is being solved on every core: the slowest click", times)


BENCHMARKS = [clicks, clicks_while_solving]

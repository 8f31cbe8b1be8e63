"""Chromium, for the tests of the report and of the web app."""

import os
import shutil
from contextlib import contextmanager

import pytest


@contextmanager
def chromium():
    driver = pytest.importorskip("playwright.sync_api")
    if not (program := next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)):
        pytest.skip("needs Chromium")
    unsanitized = {name: value for name, value in os.environ.items() if name != "LD_PRELOAD"}  # or Chromium hangs
    with driver.sync_playwright() as playwright:
        driver.expect.set_options(timeout=30_000)
        yield playwright.chromium.launch(executable_path=program, env=unsanitized)


def watch(page, faults, own):
    """Adds to `faults` each error, and each request for an address that does not start with `own`."""
    page.on("pageerror", faults.append)
    page.on("console", lambda message: message.type in ("error", "warning") and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith((own, "data:")) or faults.append(request.url))


def rows(page, table):
    """By the row's first cell, with suits as letters, the first number in each of the others that has one."""
    cells = page.locator(f"{table} tbody tr").evaluate_all(
        "all => all.map(row => [...row.cells].map(c => c.innerText))"
    )
    return {
        name.translate(str.maketrans("♣♦♥♠", "cdhs")): [float(cell.split()[0].rstrip("%")) for cell in rest if cell]
        for name, *rest in cells
    }

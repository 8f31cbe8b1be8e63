"""Takes the manual's screenshots, of the web app and of the report."""

import re
import tempfile
import warnings
from pathlib import Path
from typing import Any

from bench_web import served_page
from figures import IMAGES
from PIL import Image
from postflop_spots import LOOSE

import regretless as rl

_WIDTH = 1200
_FLOP = {"board": "Td9d6h", "oop": LOOSE[0], "ip": LOOSE[1], "pot": 200, "stack": 600}
_SIZES = {"bets": "66%; flop: 33%, 75%", "raises": "a"}


def _shoot(page: Any, name: str, height: int) -> None:
    page.set_viewport_size({"width": _WIDTH, "height": height})
    page.mouse.move(0, 0)
    page.evaluate("scrollTo(0, 0)")
    page.screenshot(path=IMAGES / name)
    Image.open(IMAGES / name).quantize(256, Image.Quantize.FASTOCTREE).save(IMAGES / name)  # a third of the size


def forms() -> None:
    with served_page() as page:
        page.wait_for_selector("#size dd")
        _shoot(page, "web-setup.png", 1110)
        page.get_by_role("button", name="Tournament").click()
        page.fill("[name=stacks]", "25, 8, 4, 12")
        page.fill("[name=ante]", "12.5%")
        page.get_by_role("button", name="Solve").click()
        page.click("[data-key='seat 3']")
        page.get_by_role("button", name="CO all in").click()
        page.wait_for_selector("text=BB vs CO calls")
        _shoot(page, "web-tournament.png", 1030)


def flop(folder: Path) -> None:
    solution = rl.postflop(**_FLOP, **_SIZES, threads=2)
    solution.save(folder / "flop.rgl")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", rl.GameWarning)  # that it lacks the rivers
        solution.save_report(folder / "report.html")
    with served_page(folder / "flop.rgl") as page:
        for name, action, hand in ("web-postflop.png", "check", "A8s"), ("report.png", "bet 66", "KQs"):
            page.locator("#choices button", has_text=action).click()
            page.wait_for_selector("text=In position to act")
            page.click(f"[data-key='hand {hand}']")
            _shoot(page, name, 1000)
            page.goto((folder / "report.html").as_uri())


def game() -> None:
    with served_page("leduc") as page:
        page.wait_for_selector("#moves button")
        while (passive := page.locator("#moves button", has_text=re.compile("check|call"))).count():
            shown = page.wait_for_selector("#why")
            passive.click()
            shown.wait_for_element_state("hidden")
        page.locator("#why button").last.click()
        page.wait_for_selector("#worths")
        _shoot(page, "web-play.png", 660)


if __name__ == "__main__":
    forms()
    game()
    with tempfile.TemporaryDirectory() as scratch:
        flop(Path(scratch))

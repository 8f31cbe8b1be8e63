"""What people do in the web app, in Chromium, on a desktop and on a phone.

With REGRETLESS_SCREENSHOTS set to a folder, each step that is worth a look is saved there.
"""

import os
import re
from contextlib import ExitStack
from pathlib import Path

import pytest
from browsers import chromium, rows, watch
from served import TURN, served

import regretless as rl

expect = pytest.importorskip("playwright.sync_api").expect
SCREENS = {
    "desktop": {"viewport": {"width": 1280, "height": 900}},
    "phone": {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True},
}
MARKUP = "<img src=x onerror=window.ran=1></script><b>"


class Visit:
    """One app, and a tab that is open on it."""

    def __init__(self, context, client, screen, faults):
        self.context, self.client, self.screen, self.faults = context, client, screen, faults
        self.open()

    def open(self):
        self.page = self.context.new_page()
        watch(self.page, self.faults, f"http://127.0.0.1:{self.client.port}/")
        self.page.goto(self.client.address)

    def wait_for_draft(self):
        """On a busy machine, a test can be quicker to close the tab than the page is to send its last change."""
        while self.client.draft() != self.page.evaluate("import('server').then(server => server.draft)"):
            self.page.wait_for_timeout(20)

    def reopen(self):
        self.wait_for_draft()
        self.page.close()
        self.open()

    def press(self, name, within="body"):
        self.touch(self.page.locator(within).get_by_role("button", name=name, exact=True))

    def touch(self, target):
        target.tap() if self.screen == "phone" else target.click()

    def fill(self, **texts):
        for name, text in texts.items():
            self.page.locator(f"main [name='{name}']").fill(str(text))

    def walk(self, *steps):
        for step in steps:
            self.touch(self.page.locator("#choices button", has_text=step))
            expect(self.page.locator("#line [aria-current]")).to_have_text(step)

    def look(self, name):
        """Nothing may be wider than the screen."""
        assert self.page.evaluate("document.documentElement.scrollWidth") <= SCREENS[self.screen]["viewport"]["width"]
        if folder := os.environ.get("REGRETLESS_SCREENSHOTS"):
            self.page.screenshot(path=Path(folder, f"{name}-{self.screen}.png"), full_page=True)


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(params=SCREENS)
def visit(request, browser):
    faults = []
    with ExitStack() as stack:

        def start(*arguments):
            client = stack.enter_context(served(*arguments))
            context = stack.enter_context(browser.new_context(**SCREENS[request.param]))
            return Visit(context, client, request.param, faults)

        yield start
    assert not faults


on_a_desktop = pytest.mark.parametrize("visit", ["desktop"], indirect=True)


@pytest.fixture(scope="module")
def solution():
    return rl.postflop(**TURN)


def hand(page, within, name):
    return page.locator(f"{within} [data-key='hand {name}']")


def test_painting_a_spot_solving_it_and_stopping(visit):
    app = visit()
    page = app.page
    expect(page.locator("#size dl")).to_contain_text("information sets")
    app.look("setup")
    app.press("Clear", "#oop")
    expect(page.locator("#size .mistake")).to_contain_text("oop")
    app.touch(hand(page, "#oop", "QQ"))
    app.press("50%")
    hand(page, "#oop", "AA").scroll_into_view_if_needed()
    first, last = (hand(page, "#oop", name).bounding_box() for name in ("AA", "AJs"))
    page.mouse.move(first["x"] + 5, first["y"] + 5)
    page.mouse.down()
    page.mouse.move(last["x"] + 5, last["y"] + 5, steps=6)
    page.mouse.up()
    expect(page.locator("#oop .note")).to_contain_text("15 combinations")
    painted = page.input_value("#oop textarea")
    assert rl.cards.Range(painted) == rl.cards.Range("QQ, AA:0.5, AKs-AJs:0.5")
    app.press("Clear", "#oop")
    expect(page.locator("#oop textarea")).to_be_empty()
    app.press("Undo", "#oop")
    expect(page.locator("#oop textarea")).to_have_value(painted)

    app.fill(ip="TT-88, AQ, KJs, 7h6h", pot="lots")
    expect(hand(page, "#ip", "76s")).to_have_text("76s25")
    app.press("Solve")
    expect(page.locator("form > [role=alert]")).to_contain_text("lots")
    app.press("Q♣")
    app.fill(pot=100, stack=60, bets="66%", target_pct="1e-9")
    size = rl.plan_postflop(board="Td9d6h", oop=painted, ip="TT-88, AQ, KJs, 7h6h", pot=100, stack=60)
    expect(page.locator("#size dl")).to_contain_text(f"{size['infosets']:,} information sets")

    app.press("Solve")
    plot = page.locator("#task .plot")
    expect(plot).not_to_have_attribute("aria-label", plot.get_attribute("aria-label"))  # it is live
    app.look("solving")
    app.reopen()
    expect(app.page.locator("#task .plot")).to_be_visible()
    assert app.page.input_value("#oop textarea") == painted
    app.press("Stop")
    expect(app.page.locator("#whole")).to_contain_text("Stopped. Exploitability")
    app.walk("check", "check", "2♣", "check", "check", "A♠")
    expect(app.page.locator("#status")).to_contain_text("Pot 100. Out of position to act.")
    app.reopen()
    expect(app.page.locator("#line [aria-current]")).to_have_text("A♠")


def test_browsing(visit, solution):
    app = visit(solution)
    page = app.page
    app.walk("check", "bet 66")
    node = solution.node("check, bet 66")
    expect(page.locator("#status")).to_contain_text("Stacks: 200 out of position, 134 in position.")
    expect(page.locator("#choices button", has_text="all in")).to_contain_text("58% of the pot")
    app.touch(hand(page, "#grid", "AKs"))
    app.look("browse")
    expected = {row["hand"]: row for by in ("class", "combination") for row in node.table(by).rows()}
    for name, numbers in list(rows(page, "#details").items())[1:]:
        row = expected[name]
        figures = [row["weight"], 100 * row["equity"], row["ev"], *(100 * row[action] for action in node.actions)]
        assert numbers == pytest.approx(figures, rel=0.006, abs=0.06)
    for view, figure in ("EV", expected["JJ"]["ev"]), ("Equity", 100 * expected["JJ"]["equity"]):
        app.press(view)
        assert float(hand(page, "#grid", "JJ").inner_text()[2:].rstrip("%")) == pytest.approx(figure, abs=0.51)
    app.look("equity")
    shares = {row["hand"]: 100 * row["share"] for row in node.table("category").rows()}
    assert {name: row[0] for name, row in rows(page, "#categories").items()} == pytest.approx(shares, abs=0.06)
    app.press("set")
    assert page.locator("#grid button:not(.absent) .name").all_inner_texts() == ["QQ"]

    app.walk("call")
    expect(page.locator("#next-cards")).to_be_visible()
    app.look("next-card")
    for order, by in ("Card", "card"), ("Texture", "texture"):
        app.press(order)
        evs = {row["board"]: row["ev_oop"] for row in solution.card_table("check, bet 66, call", by).rows()}
        shown = {name: row[0] for name, row in rows(page, "#next-cards").items() if name != "All"}
        assert shown == pytest.approx(evs, abs=0.06)
    for step in ("bet 66", "check"):
        page.go_back()
        expect(page.locator("#line [aria-current]")).to_have_text(step)
    page.go_forward()
    expect(page.locator("#line [aria-current]")).to_have_text("bet 66")


def test_locking_refining_and_drilling(visit, solution):
    app = visit(solution)
    page = app.page
    app.walk("bet 66")
    app.press("Lock", "#tools")
    page.select_option("[name=kind]", "each")
    app.fill(fold=10)
    app.press("Lock and solve")
    expect(page.locator("#tools [role=alert]")).to_contain_text("add up to 70%")
    page.select_option("[name=kind]", "total")
    app.fill(fold=70)
    app.look("lock")
    app.press("Lock and solve")
    expect(page.locator("main")).to_contain_text("With the new locks, the EV of oop goes from")
    expect(page.locator("#choices button", has_text="fold")).to_contain_text("70.0%")
    expect(page.locator("#accuracy")).to_contain_text("This decision has a lock.")

    page.select_option("[name=solution]", "1")
    expect(page.locator("#accuracy")).not_to_contain_text("lock")
    app.walk("call", "2♣")
    app.press("Refine")
    app.press("Solve from here")
    expect(page.locator("#line")).to_have_text(re.compile(r"^T♦ 9♦ 6♥ Q♣ 2♣\s*$"))
    app.look("refined")
    app.press("Merge into the whole")
    expect(page.locator("main")).to_contain_text("Play from 'bet 66, call, 2c' on was solved again.")

    app.touch(page.locator("#line button").first)
    expect(page.locator("#line button")).to_have_count(1)
    app.press("Drill", "#tools")
    app.fill(hands="set")
    app.press("Start the drill")
    expect(page.locator("#situation")).to_contain_text("(set)")
    app.press("check", "#moves")
    expect(page.locator("#log .advice")).to_contain_text("it loses")
    app.reopen()
    expect(app.page.locator("#score")).to_contain_text("of 1 right")
    app.look("drill")


def test_a_tournament(visit):
    app = visit()
    page = app.page
    app.press("Tournament")
    app.fill(stacks="12, 8, many")
    app.press("Solve")
    expect(page.locator("form [role=alert]")).to_contain_text("'many' is not one")
    app.touch(page.get_by_text("More options"))
    app.fill(stacks="12, 8, 20", prizes="$50/$30/$20", iterations=25)
    app.press("Solve")
    expect(page.locator("#chart-title")).to_contain_text("BTN first in shoves")
    app.touch(page.locator("[data-key='seat 2']"))
    expect(page.locator("#chart-title")).to_contain_text("BB has no decision here")
    app.press("BTN all in")
    expect(page.locator("#chart-title")).to_contain_text("BB vs BTN calls")
    app.look("tournament")
    calls = app.client("chart", tournament=1, decision="BB vs BTN")
    assert page.locator("#chart button:not(.absent)").count() == sum(share >= 0.005 for share, _ in calls["cells"])
    assert hand(page, "#chart", "AA").get_attribute("aria-label").startswith("AA: call 100%, gain +")
    app.press("SB all in")
    app.reopen()
    expect(app.page.locator("#chart-title")).to_contain_text("BB vs BTN, SB calls")
    app.press("Drill this chart")
    app.press("fold", "#moves")
    expect(app.page.locator("#score")).to_contain_text("of 1 right")


class Guess(rl.Game):
    """Player 0 hides a coin, and player 1 guesses the hand. The left one pays 3, and the right one 1."""

    players = 2

    def start(self):
        return ()

    def turn(self, state):
        return rl.END if len(state) == 2 else len(state)

    def actions(self, state):
        return ["left", "right"]

    def play(self, state, action):
        return (*state, action)

    def view(self, state, player):
        return "hide" if player == 0 else "guess"

    def payoffs(self, state):
        won = {"left": 3, "right": 1}[state[0]] * (state[0] == state[1])
        return -won, won

    def render_for(self, state, player):
        return f"{MARKUP} The coin: {state[0] if state and player == 0 else 'somewhere'}."

    def action_text(self, action):
        return f"{MARKUP} {action}"


def test_playing_and_asking_why(visit):
    game = Guess()
    game.name = MARKUP
    app = visit(game)
    page = app.page
    expect(page.locator("#situation")).to_have_text(f"{MARKUP} The coin: somewhere.")
    app.press(f"{MARKUP} left", "#moves")
    expect(page.locator("#log")).to_contain_text("You get")
    app.touch(page.locator("#why button"))
    expect(page.locator("#worths")).to_contain_text("(played)")
    app.look("why")
    worths = {name.split()[3]: figures for name, figures in rows(page, "#worths").items()}
    assert worths == {"left": pytest.approx([25, 0.75], abs=0.1), "right": pytest.approx([75, 0.75], abs=0.1)}
    assert rows(page, "#beliefs")[f"{MARKUP} The coin: left."] == pytest.approx([25], abs=0.1)

    app.press("New game")
    expect(page.locator("main h2").first).to_contain_text("Game 2. You are in seat 1")
    assert page.locator("#why button").all_inner_texts() == ["1. Bot"]  # where it hid the coin is a secret
    assert page.locator("#log").count() == 0
    assert (page.title(), page.evaluate("window.ran"), page.locator("img, main b").count()) == (MARKUP, None, 0)


@pytest.mark.parametrize("visit", ["phone"], indirect=True)
def test_a_finger_paints_sideways_and_scrolls_up(visit):
    app = visit(rl.game("postflop", **TURN))
    page, touches = app.page, app.context.new_cdp_session(app.page)

    def swipe(start, across, down):
        box = hand(page, "#oop", start).bounding_box()
        for step in range(7):
            point = {"x": box["x"] + 10 + across * step / 6, "y": box["y"] + 10 + down * step / 6}
            touches.send(
                "Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": [point]}
            )
        touches.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    expect(page.locator("#oop .note")).to_contain_text("32 combinations")
    swipe("A2o", 54, 0)
    expect(page.locator("#oop .note")).to_contain_text("68 combinations")
    swipe("32o", 0, -200)
    expect(hand(page, "#oop", "32o")).to_have_class("absent")
    assert page.evaluate("scrollY") > 0
    assert rl.cards.Range(page.input_value("#oop textarea")) == rl.cards.Range(f"{TURN['oop']}, A2o, K2o, Q2o")


@on_a_desktop
def test_nothing_that_was_typed_is_lost(visit, solution):
    app = visit(solution)
    first = app.page
    app.press("Lock")
    app.fill(check=37)
    app.touch(hand(first, "#grid", "AA"))
    expect(first.locator("#details")).to_contain_text("A♠A♥")
    assert first.input_value("[name=check]") == "37"

    app.open()
    app.press("Set up")
    app.fill(oop="AA, KK, zz")
    expect(app.page.locator("#oop .mistake")).to_contain_text("before you paint")
    app.touch(hand(app.page, "#oop", "22"))
    app.wait_for_draft()
    first.locator("#choices button").first.click()  # in the tab that knows nothing of that range
    while app.client.draft()["browsing"]["lines"] != {"1": ["check"]}:
        first.wait_for_timeout(20)
    assert app.client.draft()["spot"]["oop"] == app.page.input_value("#oop textarea") == "AA, KK, zz"

    app.fill(oop="AA, KK", target_pct="1e-9", seconds=600)
    app.press("Solve")
    expect(app.page.locator("#task progress")).to_be_visible()
    app.fill(pot=77)
    app.press("Stop")
    expect(app.page.locator("#task")).to_contain_text("is done.")
    expect(app.page.locator("[name=pot]")).to_be_visible()
    app.press("Show it")
    expect(app.page.locator("#whole")).to_contain_text("Stopped.")


@on_a_desktop
def test_a_spot_by_keyboard_alone(visit):
    app = visit(rl.game("postflop", **TURN))
    page, keys = app.page, app.page.keyboard

    def tab_to(selector):
        expect(page.locator(selector).first).to_be_visible()
        for _ in range(60):
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
            keys.press("Tab")
        pytest.fail(f"Tab never gets to {selector}.")

    expect(page.locator("#ip .note")).to_contain_text("38 combinations")
    tab_to("#ip .hands button")
    for key in ("Space", "Shift+ArrowDown", "ArrowDown", "Enter"):  # AA and AKo are painted, and AQo rubbed out
        keys.press(key)
    expect(page.locator("#ip .note")).to_contain_text("44 combinations")
    assert rl.cards.Range(page.input_value("#ip textarea")) == rl.cards.Range("AA, TT-88, AQs, AKo, KJs")
    tab_to("button.primary")
    keys.press("Enter")
    for crumbs in (1, 2):  # the focus comes to the first action, a check, and stays among the choices
        expect(page.locator("#line button")).to_have_count(crumbs)
        tab_to("#choices button")
        keys.press("Enter")
    expect(page.locator(".deck button:focus")).to_have_text("A♠")
    for key in ("ArrowDown", "ArrowRight", "Enter"):
        keys.press(key)
    expect(page.locator("#line [aria-current]")).to_have_text("K♥")
    tab_to("#grid button")
    keys.press("Space")
    expect(page.locator("#details")).to_contain_text("A♠A♥")
    expect(page.locator("#grid button:focus")).to_have_attribute("aria-label", re.compile(r"AA: check \d+%, bet 66"))

"""The HTML report, in a real browser."""

import re
from pathlib import Path

import pytest
from browsers import chromium, rows, watch

import regretless as rl
from regretless.poker.postflop import report

TITLE = "</title><script>window.ran = 1</script><b>{{data}} & co"
SPOT = {"board": "Td9d6h", "oop": "JJ+,AKs,87s:0.0003", "ip": "TT-88,AQ:0.5,KJs", "pot": 100, "stack": 200}


@pytest.fixture(scope="module")
def solution():
    return rl.postflop(**SPOT, iterations=15)


@pytest.fixture(scope="module")
def page(solution, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "spot.html"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(report, "_MOST_NUMBERS", 1_200_000)
        with pytest.warns(rl.GameWarning, match="rivers are left out"):
            solution.save_report(path, TITLE)
    with chromium() as browser:
        page, faults = browser.new_page(), []
        watch(page, faults, "file:")
        page.goto(path.as_uri())
        page.wait_for_selector("#grid button")
        yield page
    assert not faults


def walk(page, *steps):
    page.locator("#line button").first.click()
    for step in steps:
        page.locator("#choices button", has_text=step).click()


def names(page, cells):
    return page.locator(f"#grid {cells} .name").all_inner_texts()


def test_the_title_stays_text(page):
    assert (page.title(), page.inner_text("h1"), page.evaluate("window.ran")) == (TITLE, TITLE, None)


@pytest.mark.parametrize("card", ["K♣", "K♠", "2♦"])
def test_clicking_through_shows_the_solution(page, solution, card):
    """Clubs and spades are alike here, and the page holds just one of them."""
    walk(page, "check", "bet 66", "call", card)
    node = solution.node(f"check, bet 66, call, {card}")
    assert (
        page.inner_text("#status") == "Pot 232. Out of position to act. Stacks: 134 out of position, 134 in position."
    )
    assert page.locator("#grid button").count() == 169
    assert names(page, "button:not(.absent)") == list(node.table().hands)
    page.click("[data-key='hand AKs']")
    shown = rows(page, "#details")
    by_name = {row["hand"]: row for by in ("range", "class", "combination") for row in node.table(by).rows()}
    assert len(shown) == 2 + by_name["AKs"]["combinations"]
    for name, numbers in shown.items():
        row = by_name[name.replace("Range", "range")]
        expected = [row["weight"], 100 * row["equity"], row["ev"], *(100 * row[action] for action in node.actions)]
        assert numbers == pytest.approx(expected, rel=0.006, abs=0.11)
    page.click("[data-key='hand AKs']")
    shares = {row["hand"]: 100 * row["share"] for row in node.table("category").rows()}
    assert {name: row[0] for name, row in rows(page, "#categories").items()} == pytest.approx(shares, abs=0.11)


@pytest.mark.parametrize("by", ["card", "texture"])
def test_the_report_over_the_next_card(page, solution, by):
    walk(page, "bet 66", "call")
    page.get_by_role("button", name=by.capitalize(), exact=True).click()
    table, shown = solution.card_table("bet 66, call", by), rows(page, "#next-cards")
    expected = [*table.rows(), {"board": "All", **table.mean}]
    assert set(shown) == {row["board"] for row in expected}
    for row in expected:
        shares = [100 * row[name] for name in ("equity_oop", "oop check", "oop all in 134", "weight")]
        assert shown[row["board"]] == pytest.approx([row["ev_oop"], row["ev_ip"], *shares], abs=0.16)


@pytest.mark.parametrize("steps", [(), ("check", "bet 66"), ("check", "check", "K♠"), ("bet 66", "all in 200")])
def test_each_node_shows_its_reach_its_error_and_its_losing_hands(page, solution, steps):
    walk(page, *steps)
    node = solution.node(steps)
    shown = [float(number) for number in re.findall(r"([\d.e-]+)%", page.inner_text("#accuracy"))]
    assert shown == pytest.approx([100 * node.reach, node.exploitability_pct], rel=0.006, abs=1e-4)
    assert page.is_visible("#warning") is not node.settled
    if steps and not node.settled:
        assert f'--line "{node.line}" --refine' in page.inner_text("#warning")
    assert set(names(page, "button.losing")) == set(node.table().losses)


def test_the_grid_is_coloured_by_action(page):
    walk(page)
    looks = "all => all.map(getComputedStyle).map(style => [style.backgroundColor, style.backgroundImage])"
    check, bet = page.locator("#choices .code").evaluate_all(looks)
    assert page.locator("[data-key='hand AA'] .bands > *").evaluate_all(looks) == [check, bet]
    assert all(one != other for one, other in zip(check, bet, strict=True))  # in texture as well as in colour
    assert re.fullmatch(r"AA\s[XB]( \d+%)?", page.inner_text("[data-key='hand AA']"))


def test_the_other_player_and_the_ends_of_lines(page, solution):
    walk(page, "bet 66")
    page.get_by_role("button", name="Out of position").click()
    assert rows(page, "#details")["Range"][2] == pytest.approx(
        solution.node("bet").table("range", 0).columns["ev"][0], abs=0.1
    )
    walk(page, "bet 66", "fold")
    assert "ends with a fold" in page.inner_text("#status")
    walk(page, "check", "check")
    assert page.locator("#choices button:enabled").count() == 49
    walk(page, "check", "check", "2♣", "check", "check")
    assert "not in this report" in page.inner_text("#status")


@pytest.mark.filterwarnings("always")
def test_a_report_says_which_streets_it_lacks(cli, solution, monkeypatch):
    turn = ["postflop", "--board", "Td9d6hQc", "--oop", "AA", "--ip", "KK", "--pot", 100, "--stack", 100]
    assert cli(*turn, "--report", "whole.html", "--out", "turn.rgl", "--streets", "turn").err == ""
    assert "left out" not in Path("whole.html").read_text()
    assert "saved without them" in cli("postflop", "turn.rgl", "--report", "saved.html").err

    monkeypatch.setattr(report, "_MOST_NUMBERS", 10)
    assert "Warning: The rivers are left out" in cli(*turn, "--report", "turn.html").err
    assert "The rivers are left out" in Path("turn.html").read_text()
    with pytest.warns(rl.GameWarning, match="The turns and rivers are left out"):
        solution.save_report("flop.html")


def test_the_fullest_hand_fills_its_cell_however_rare_the_line(page):
    walk(page, "bet 66", "all in")
    heights = page.locator("#grid .bands").evaluate_all("all => all.map(one => parseFloat(one.style.height))")
    assert max(heights) == pytest.approx(100)

"""Every screen fits a phone, and passes axe-core in light and dark."""

import re

import pytest

from tests.browser.reading import settled
from tests.helpers import ROOT

SCREENS = {  # the address, and what shows once all is there
    "live": ("cards=9h+Kc+Ks+7d+5h&chart=banker+tie+big+small", "#trend .chart"),
    "paytable": ("open=lucky-6", "#paytable .command"),
    "a bad rule": ("decks=many", ".error"),
    "design": ("view=design&edge=5%25", "#search-result .command"),
    "design, with errors": ('view=design&bet={"line":[{"when":"ty"}]}', ".error"),
    "a damaged link": ("view=design&bet={", ".notice.bad button:visible"),
    "session": ("view=session&wagers=banker%3D10|tie%3D1", ".bars"),
    "audit": ("view=audit", "#luck-result .command"),
    "count": ("view=count&shoes=2000&count_bankroll=500", "#count-result .command"),
    "more": ("view=more&q.condition=tie", "#more-result .command"),
    "another game": ("game=dragon-tiger&cards=K+2+5+5+9&pins=tie", ".board"),
}


@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_screen(visit, axe, screen, scheme):
    state, last = SCREENS[screen]
    page = visit(state, color_scheme=scheme)
    if screen == "audit":
        page.locator("#log-file").set_input_files(ROOT / "docs" / "examples" / "log.csv")
    page.locator(last).first.wait_for()
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    page.evaluate(axe)
    said = "[...document.querySelectorAll('.command')].forEach(each => each.remove())"
    for width in (1280, 360):
        settled(page).set_viewport_size({"width": width, "height": 800})
        found = page.evaluate("axe.run()")["violations"]
        assert [(each["id"], each["nodes"][0]["html"]) for each in found] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.evaluate(said)
    assert not re.search(r"--[a-z]", page.locator("main").inner_text())


def test_every_tool_is_reached_by_keyboard(visit, expect):
    page = visit()
    for name in ("live", "design", "count", "session", "audit"):
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(page.locator(f"#{name}")).to_be_visible()
    with page.expect_file_chooser():
        page.locator("#log-file").press("Space")

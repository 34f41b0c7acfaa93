"""What the page says of wrong input, in its own words and at the right field."""

import re

import pytest

from exact_odds import session
from tests.browser.reading import percent, settled, tile
from tests.helpers import ROOT


@pytest.mark.parametrize(
    ("state", "label", "text", "said"),
    [
        ("view=session&wagers=banker%3D10|tie%3D1", "Amount", "ten", "'ten' is not a number"),
        ("cards=5+5", "Other cards out", "5=40", "the shoe holds 32"),
        ("view=design&from=lucky-6", "Name", "two cards", "is taken"),
        ("view=design&from=player", "Pays", "-3", "fill in “Loses only”"),
    ],
)
def test_an_error_stands_at_its_field(visit, expect, state, label, text, said):
    page = settled(visit(state))
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    field = page.get_by_label(label).and_(page.locator("input:visible, textarea:visible")).last
    field.fill(text)
    expect(field).to_have_accessible_description(re.compile(said))
    expect(page.locator("[aria-invalid]")).to_have_count(1)


@pytest.mark.parametrize("label", ["Wins are rounded", "Pattern", "Sheet"])
def test_a_bad_option_for_a_log(visit, expect, label):
    page = visit("view=audit")
    page.locator("#log-file").set_input_files(ROOT / "docs" / "examples" / "log.csv")
    for folded in ("If it is read wrongly", "How the table pays"):
        page.get_by_text(folded).click()
    page.get_by_label(label).fill("(zz")
    expect(page.get_by_label(label)).to_have_attribute("aria-invalid", "true")
    expect(page.locator("#audit-status")).to_contain_text(f"“{label}")


def test_a_message_names_fields_and_keeps_the_users_words(visit, expect, tmp_path):
    page = visit("view=design&from=dragon-dragon")
    expect(page.locator("#design-status")).to_contain_text("meter with “Jackpot meter”.")
    page.get_by_label("Decks").fill("--jackpot")
    expect(page.locator("#design-status")).to_contain_text("'--jackpot'")
    (tmp_path / "empty.csv").touch()
    page = visit("view=audit")
    page.locator("#log-file").set_input_files(tmp_path / "empty.csv")
    expect(page.locator("#audit-status")).to_have_text(re.compile(r"^empty\.csv"))


@pytest.mark.parametrize("cut", ["bet=%7B%22na", "from=lucky-", "bet=%7B%22line%22%3A%5B%5D%7D"])
def test_a_damaged_link_shows_no_figures(visit, expect, cut):
    page = visit(f"view=design&edge=5%25&{cut}")
    expect(page.locator("#design-status")).to_contain_text("damaged")
    expect(page.locator("#design table:visible")).to_have_count(0)
    page.get_by_role("button", name="Start afresh").click()
    expect(tile(page, "House edge")).to_have_text("16.6836%")
    expect(page.get_by_role("heading", name="Its figures")).to_be_focused()


def test_a_new_line_is_no_error_until_it_is_edited(visit, expect):
    page = visit("view=design&from=nothing")
    expect(page.locator("#design-figures")).to_contain_text("once each line says")
    expect(page.locator(".error")).to_have_count(0)
    for text in ("8", ""):
        settled(page).get_by_label("Pays", exact=True).fill(text)
    expect(page.locator(".error")).to_contain_text("no payout")


def test_a_rank_that_is_gone_is_refused_aloud(visit, expect):
    page = settled(visit("decks=1&cards=5c+5d+5h+5s+Kh"))
    page.keyboard.type("5c")
    expect(page.locator("#keypad-note")).to_contain_text("No five is left")
    assert page.url.endswith("Kh")
    page.keyboard.type("6")
    expect(page.locator("#keypad-note")).to_be_empty()


def test_a_fifth_bet_cannot_be_charted(visit, expect):
    page = visit("chart=banker+player+tie+big")
    expect(page.get_by_label("Chart Small", exact=True)).to_be_disabled()
    page.get_by_label("Chart Big", exact=True).uncheck()
    expect(page.get_by_label("Chart Small", exact=True)).to_be_enabled()


def test_every_system_works_on_the_form_as_it_opens(visit, expect):
    page = visit("view=session")
    for system in ("martingale", "paroli", "dalembert", "fibonacci", "1-3-2-6"):
        page.get_by_label("Betting system").select_option(system)
        found = session(wagers="banker=10", coups=100, bankroll=200, system=system).session
        expect(tile(page, "Ruin")).to_have_text(percent(found.ruin.value))

"""What a person does at a table, or with the form as it opens, gives the right figures."""

import re
from random import Random
from urllib.parse import parse_qs

import pytest

from tests.browser.reading import common, edges_of, edges_shown, settled, tile
from tests.browser.test_tools import downloaded
from tests.helpers import DATA, ROOT

pytestmark = pytest.mark.filterwarnings("ignore:left out")


def address(page, key):
    return parse_qs(page.url.partition("#")[2]).get(key, [""])[0]


def dealt(page):
    return settled(page).get_by_label("Cards dealt, in order").input_value()


def unfold(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")


def test_a_whole_shoe_on_the_number_keys(visit):
    keys = list("1234567890000") * 32
    Random(1).shuffle(keys)
    page = settled(visit("cards=K+5"))
    page.get_by_role("button", name="New shoe").click()
    page.keyboard.type(" " + " ".join(keys[:400]) + " ")
    assert dealt(page).split() == [{"1": "A"}.get(key, key) for key in keys[:400]]


def test_the_address_keeps_up_with_a_fast_typist(visit):
    page = settled(visit())
    page.keyboard.type("23456789" * 8)
    assert page.evaluate("location.hash") == "#cards=" + "+".join("23456789" * 8)


def test_a_zero_after_a_one_is_two_cards_and_a_notice(visit, expect):
    page = settled(visit())
    page.keyboard.type("91 0")
    expect(page.locator("#keypad-note")).to_be_empty()
    page.keyboard.type("10h")
    assert dealt(page) == "9 A 0 A 0h"
    expect(page.locator("#keypad-note")).to_contain_text("an ace and a ten")


@pytest.mark.parametrize(("button", "after"), [("King", "5 6 K"), ("Undo", "5")])
def test_a_clicked_button_does_not_fire_again(visit, button, after):
    page = settled(visit("cards=5+6"))
    page.get_by_role("button", name=button).click()
    page.keyboard.type("\n2 3\n")
    assert dealt(page) == f"{after} 2 3"


def test_buttons_work_for_someone_who_tabbed_to_them(visit):
    page = settled(visit())
    page.get_by_role("button", name="Queen").click()
    page.keyboard.press("Tab")
    page.keyboard.type(" \n2 3")
    assert dealt(page) == "Q K K 2 3"


@pytest.mark.parametrize("pasted", ["K,2,5,4", "king 2 5 4 of hearts"])
def test_undo_takes_back_one_of_the_cards_pasted(visit, expect, pasted):
    page = visit()
    unfold(page)
    page.get_by_label("Cards dealt, in order").fill(pasted)
    page.get_by_role("button", name="Undo").click()
    page.keyboard.type("9")
    expect(page.get_by_label("Cards dealt, in order")).to_have_value("K 2 5 9")


def test_enter_leaves_a_field(visit):
    page = settled(visit())
    unfold(page)
    page.locator("#count-5").fill("10")
    page.keyboard.type("\n7")
    settled(page).get_by_label("Other cards out").fill("K")
    page.keyboard.type("\n7")
    page.get_by_label("Drawing rules").focus()
    page.keyboard.type("\n7")
    assert dealt(page) == "7 7 7"
    assert page.get_by_label("Drawing rules").input_value() == "standard"
    left = dict.fromkeys(["A", *"2346789", "10", "J", "Q"], 32) | {"5": 10, "K": 31}
    assert edges_shown(page) == edges_of(common(left, player="7 7", banker="7"))


@pytest.mark.parametrize(
    ("bet", "change"),
    [
        ("banker", lambda page: page.get_by_label("Takes commission").first.uncheck()),
        ("lucky-6", lambda page: page.get_by_role("button", name="Remove: Line 2").click()),
        ("lucky-6", lambda page: page.get_by_role("button", name="Move up: Line 2").click()),
        ("lucky-6", lambda page: page.get_by_label("Use paytable 2", exact=True).click()),
    ],
)
def test_a_changed_bet_drops_its_rule_and_source(visit, expect, bet, change):
    page = settled(visit(f"view=design&from={bet}&edge=5%25"))
    rule, source = (page.get_by_role("textbox", name=n, exact=True) for n in ("Rule", "Source"))
    published = rule.input_value(), source.input_value()
    assert all(published)
    change(page)
    expect(rule).to_be_empty()
    expect(source).to_be_empty()
    rule.fill("Ours.")
    source.fill("The rack card")
    report = downloaded(page, "Download the report").read_text("utf-8")
    assert "Ours." in report
    assert "The rack card" in report
    assert not any(text in report for text in published)


def test_a_bet_never_changes_the_tables_rules(visit, expect):
    page = visit("view=design&decks=6")
    page.get_by_label("Start from").select_option("super-7s")
    expect(tile(page, "House edge")).to_have_text("8.8616%")
    page.get_by_label("Decks").fill("8")
    page.get_by_label("Start from").select_option("lucky-6")
    expect(tile(page, "House edge")).to_have_text("16.6836%")
    assert address(page, "tableau") == ""


@pytest.mark.parametrize("typed", ["2=1,250 3=500", "2,5=50", "2=50 2=25", "2,5", "2=5=1"])
def test_unclear_multipliers_are_an_error_at_their_field(visit, expect, typed):
    page = settled(visit("view=design&from=player"))
    unfold(page)
    page.get_by_label("Multiplied by").first.fill("player")
    page.get_by_label("Cards struck").fill("1, 2, 3")
    page.get_by_label("Multiplier = weight").fill(typed)
    expect(page.get_by_label("Multiplier = weight")).to_have_accessible_description(
        re.compile("not clear|is listed twice")
    )
    expect(settled(page).locator("[aria-invalid]")).to_have_count(1)


def test_a_log_inherits_neither_counts_nor_a_chip_size(visit, expect):
    page = visit("view=audit&shoe=A%3D4+2%3D4&chip=7&log=last.csv")
    page.locator("#log-file").set_input_files(DATA / "logs" / "settlement.csv")
    expect(page.locator(".verdict")).to_contain_text("4 faults in 24 coups")
    expect(page.locator("#rules-summary")).to_contain_text("8 decks")
    assert address(page, "chip") == ""


def test_each_file_gets_a_verdict(visit, expect):
    page = visit("view=audit")
    logs = [DATA / "logs" / "clean.csv", DATA / "logs" / "settlement.csv"]
    page.locator("#log-file").set_input_files(logs)
    expect(page.locator(".verdict")).to_contain_text(["No faults", "4 faults in 24 coups"])
    expect(page.locator("#verdicts > div > h3")).to_have_text([log.name for log in logs])
    page.locator("#log-file").set_input_files(ROOT / "docs" / "examples" / "log.csv")
    expect(page.locator(".verdict")).to_have_count(1)

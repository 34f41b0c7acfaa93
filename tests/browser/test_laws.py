"""The page deletes nothing that a person entered, and each tool equals its own command."""

import json
import re
import shlex
import shutil
from collections import Counter
from random import Random
from urllib.parse import urlencode

import pytest

from exact_odds import analyze
from tests.browser.reading import command_in, edges_of, edges_shown, settled
from tests.browser.test_defaults import address, dealt, unfold
from tests.browser.test_tools import downloaded
from tests.helpers import DATA, ROOT

pytestmark = pytest.mark.filterwarnings("ignore::exact_odds.OddsWarning")

FIGURE = re.compile(r"\d+\.\d{4}%")
ENVIED = {"name": "Mine", "line": [{"when": "tie", "pays": "8", "jackpot": "1%", "envy": "5"}]}


def first_misfit(cards, decks, burned):
    """The place of the first card that so many decks cannot give, by plain counting."""
    taken = Counter(burned)
    for place, card in enumerate(cards):
        rank = card.rstrip("cdhs")
        taken.update({card, rank})
        if taken[rank] > 4 * decks or (card != rank and taken[card] > decks):
            return place
    return None


def message_on(page):
    return settled(page).locator("#keypad-note").inner_text()


@pytest.mark.parametrize("seed", range(2))
def test_a_random_walk_of_keys_undos_and_changes_of_rules(visit, seed):
    random, page = Random(seed), settled(visit("decks=2"))
    unfold(page)
    cards, decks, burned, answers = [], 2, [], {}
    for _ in range(45):
        fitted = first_misfit(cards, decks, burned) is None
        match random.choice(["keys"] * 4 + ["undo", "decks", "burn", "game"]):
            case "keys":
                # Few ranks, so that they run out; and a burst, so that several wait for one answer.
                for key in (keys := random.choices("5KT", k=random.randint(1, 3))):
                    more = [*cards, key.replace("T", "10")]
                    cards = (
                        more if not fitted or first_misfit(more, decks, burned) is None else cards
                    )
                page.keyboard.type("".join(keys))
            case "undo":
                page.keyboard.press("Backspace")
                cards = cards[:-1]
            case "decks":
                page.get_by_label("Decks").fill(str(decks := random.choice([1, 2, 3])))
            case "burn":
                burned = random.choices("5K", k=random.randint(0, 3))
                page.get_by_label("Other cards out").fill(" ".join(burned))
            case "game":
                for game in ("dragon-tiger", "punto-banco"):
                    settled(page).get_by_role("combobox", name="Game").select_option(game)
        page.evaluate("document.activeElement.blur()")
        assert dealt(page).split() == cards
        misfit = first_misfit(cards, decks, burned)
        assert ("figures stop" in message_on(page)) == (misfit is not None)
        shown = edges_shown(page)
        assert answers.setdefault((*cards, decks, *burned), shown) == shown


@pytest.mark.parametrize("tool", ["live", "design", "count", "session", "audit", "more"])
def test_changing_any_menu_and_back_restores_every_field(visit, tool):
    entered = {"tie_pays": "9", "pins": "tie", "tags": "8=1 4=-1", "trigger": "3", "shoes": "50"}
    entered |= {"wagers": "player=5", "q.condition": "tie", "cards": "Kh 5c", "from": "tie"}
    page = settled(visit(urlencode({"view": tool, **entered})))
    assert page.locator("nav a").count() == 6
    page.locator(f"#{tool}:not(#more), #more #question-form input").first.wait_for()
    unfold(page)
    fields = "() => [...document.querySelectorAll('input, textarea')].map(each => each.value)"
    before = page.evaluate(fields)
    for menu in page.locator("select:visible").all():
        chosen, choices = menu.input_value(), menu.locator("option")
        for value in (choices.last.get_attribute("value"), choices.first.get_attribute("value")):
            menu.select_option(value)
            menu.select_option(chosen)
        assert settled(page).evaluate(fields) == before
        assert address(page, "pins") == "tie"


def test_each_tool_equals_its_command_and_keeps_the_rules(visit, run):
    rules = {"decks": "6", "tableau": "french-literal", "tie_pays": "9", "commission": "4%"}
    entered = {"from": "tie", "shoes": "300", "q.condition": "tie", "cards": "9 K K 7"}
    page = settled(visit(urlencode(rules | entered)))
    for link in page.locator("nav a").all():
        link.click()
        tool = settled(page).locator("main > section:visible").get_attribute("id")
        if tool == "design":
            downloaded(page, "Download the bet file")
        if tool == "audit":
            page.locator("#log-file").set_input_files(log := DATA / "logs" / "settlement.csv")
            shutil.copy(log, ".")
            page.locator(".verdict").wait_for()
        unfold(settled(page))
        commands = page.locator(f"#{tool} .citation .command:visible").all_inner_texts()
        words = [shlex.split(command)[1:] for command in commands]
        assert all("french-literal" in line and "6" in line for line in words) and words, tool
        printed = "".join(run(shlex.join(line)).out for line in words)
        panels = page.locator(f"#{tool} :is(#bets .edge, .tiles, .findings, #more-result)")
        shown = set(FIGURE.findall(" ".join(panels.all_inner_texts())))
        assert shown <= set(FIGURE.findall(printed)) and (shown or tool in ("audit", "count")), tool


def test_a_face_after_many_zeros_deletes_nothing(visit):
    page = settled(visit())
    page.keyboard.type("0900" * 14)
    settled(page).keyboard.type("K")
    assert dealt(page).split() == [*"0900" * 14, "K"]
    assert not message_on(page)


def test_a_face_after_a_released_link_of_many_tens(visit):
    page = settled(visit("cards=" + "+".join(["10", "9", "10", "10"] * 14)))
    page.keyboard.type("K")
    assert (len(dealt(page).split()), message_on(page)) == (57, "")


@pytest.mark.parametrize(
    ("field", "text", "was"),
    [("Decks", "1", ""), ("Other cards out", "Kh=8", ""), ("5", "0", None)],
)
def test_a_change_of_shoe_keeps_cards_and_their_suits(visit, field, text, was):
    page = settled(visit())
    page.keyboard.type("kh5c9d2s" * 5)
    cards, edges = dealt(page), edges_shown(page)
    unfold(page)
    page.get_by_role("textbox", name=field, exact=len(field) < 3).fill(text)
    assert dealt(page) == cards and ("figures stop" in message_on(page)) == (was is not None)
    if was is None:
        page.get_by_role("button", name="Drop the edited counts").click()
    else:
        page.get_by_role("textbox", name=field).fill(was)
    assert (edges_shown(page), message_on(page)) == (edges, "")


def test_a_refused_suit_leaves_the_one_before_it(visit):
    page = settled(visit("decks=1&cards=Kh+Kc"))
    page.keyboard.type("h")
    assert "No king of hearts" in message_on(page) and dealt(page) == "Kh Kc"


def test_zero_is_any_ten_value_card(visit, expect):
    page = settled(visit())
    page.keyboard.type("0900" * 5)
    edges = edges_shown(page)
    assert "lucky-match" not in edges
    assert edges["banker"] == edges_of(analyze(remove="0=15 9=5"))["banker"]
    expect(page.locator("#unpriced")).to_contain_text("entered as 0 could be a ten, a jack")
    unfold(page)
    expect(page.get_by_label("10 to K")).to_have_value(str(128 - 15))
    page.locator("#count-5").fill("3")
    assert "10=32 J=32" in address(settled(page), "shoe")


def test_a_game_that_needs_ranks_takes_zero_as_the_ten(visit):
    page = settled(visit("game=dragon-tiger"))
    page.keyboard.type("05")
    assert edges_shown(page)["tie"] == edges_of(analyze(game="dragon-tiger", remove="10 5"))["tie"]


def test_a_users_own_rule_and_source_outlast_an_edit(visit, expect):
    own = ENVIED | {"rule": "Ours.", "source": "The rack card"}
    page = settled(visit(urlencode({"view": "design", "from": "nothing", "bet": json.dumps(own)})))
    page.get_by_label("Pays", exact=True).fill("7")
    page.get_by_role("button", name="Add a line").click()
    expect(page.get_by_role("textbox", name="Rule", exact=True)).to_have_value("Ours.")
    expect(page.get_by_role("textbox", name="Source", exact=True)).to_have_value("The rack card")


def test_a_bet_is_counted_as_it_was_designed(visit):
    entered = {"view": "design", "from": "nothing", "bet": json.dumps(ENVIED), "jackpot": "100"}
    page = visit(urlencode(entered | {"stake": "5", "seats": "3", "trigger": "9", "shoes": "50"}))
    page.get_by_role("link", name="Can it be counted?").click()
    command = command_in(page, "count-result")
    assert "--stake 5" in command and "--seats 3" in command and "--trigger" not in command


def test_a_cut_short_link_counts_no_other_bet(visit, expect):
    page = visit(
        urlencode({"view": "count", "counted": "designed", "bet": json.dumps(ENVIED)[:30]})
    )
    expect(page.locator("#effects-status")).to_contain_text("damaged")
    expect(page.locator("#count-result")).to_be_hidden()


def test_the_main_bet_is_one_of_the_tables_own(visit, expect):
    page = settled(visit("view=count&counted=super-7s&main_bet=10&shoes=50"))
    assert "--wager 7-up-banker=10" in command_in(page, "count-result")
    page.locator("#counted").select_option("dragon-7")
    unfold(page)
    page.get_by_label("Placed on").select_option("banker-ez")
    expect(page.locator("#count-result .command")).to_contain_text("--wager banker-ez=10")
    page.get_by_label("Placed on").select_option("player")
    page.locator("#counted").select_option("super-7s")
    expect(page.locator("#count-result .command")).to_contain_text("--wager 7-up-player=10")


def test_a_session_keeps_its_bankroll_and_asks_for_its_log_again(visit, expect):
    page = settled(visit("view=session"))
    page.locator("#wager-0").select_option("player")
    expect(page.locator("#session").get_by_label("Bankroll")).to_have_value("200")
    page.locator("#replay-file").set_input_files(log := ROOT / "docs" / "examples" / "log.csv")
    settled(page).reload()
    expect(page.locator("#session-status")).to_contain_text("Choose log.csv again")
    page.locator("#replay-file").set_input_files(log)
    expect(page.locator("#session-result")).to_contain_text("On this log")


def test_a_new_log_of_the_same_name_starts_afresh(visit, expect, tmp_path):
    def drop(folder, name):
        (tmp_path / folder).mkdir()
        (file := tmp_path / folder / "log.csv").write_bytes((DATA / "logs" / name).read_bytes())
        page.locator("#log-file").set_input_files(file)

    page = visit("view=audit&log=log.csv&skip=winner")
    drop("asked-for", "clean.csv")
    assert address(settled(page), "skip") == "winner"
    drop("another", "settlement.csv")
    expect(page.locator(".verdict")).to_contain_text("4 faults")
    assert address(page, "skip") == ""


@pytest.mark.parametrize(
    ("locale", "typed", "plain"),
    [
        ("de-DE", "$2,500", None),
        ("en-US", "€2.500", None),
        ("en-US", "25K", None),
        ("en-US", "50¢", None),
        *(("en-US", f"{sign}2,500", "2500") for sign in ("HK$", "MOP$", "CHF ", "\uffe5", "RM")),
        ("de-CH", "CHF 2\u2019500.50", "2500.5"),
        ("pl-PL", "2500,50\u00a0zł", "2500.5"),
        ("da-DK", "2.500 kr.", "2500"),
    ],
)
def test_an_amount_with_its_currency(visit, expect, locale, typed, plain):
    page = settled(visit("view=session&coups=2", locale=locale))
    (field := page.locator("#session").get_by_label("Bankroll")).fill(typed)
    if plain:
        expect(page.locator("#session-result .command")).to_contain_text(f"--bankroll {plain}")
    else:
        expect(field).to_have_accessible_description(re.compile("two ways|not a number"))

"""The condition language and bet files: what is refused, and how."""

from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

from exact_odds import OddsError, OddsWarning, analyze, chance
from exact_odds.bets.condition import parse_condition
from tests.helpers import write_bet

NESTED = "count(" * 7 + "tie" + " for c in (player, banker)) > 1" * 7


@pytest.mark.parametrize(
    ("condition", "reason"),
    [
        ("banker.totl == 6", "Did you mean 'banker.total'?"),
        ("total == 6", "'player.total'"),
        ("player.first.suit == 'heart s'", "Did you mean 'hearts'?"),
        ("player.first.suit == hearts", "quotes"),
        ("player.first.rank == 9", "Did you mean '9'?"),
        ("player.first.rank in ('T', 'J')", "Did you mean '10'?"),
        ("player.first.rank < 'K'", "not a number"),
        ("player.first.value == 10", "runs from 0 to 9"),
        ("cards == 7", "runs from 4 to 6"),
        ("player.total == 'A'", "not a number"),
        ("player.first.suit == banker.first.color", "not a suit"),
        ("player.first == banker.first", "same_rank"),
        ("banker.total == 6 or 7", "not true or false"),
        ("player.total in (6)", "list of choices"),
        ("player.wins + 1 == 2", "not a number"),
        ("cards % player.total == 0", "can be 0"),
        ("banker.total = 6", "'=='"),
        ("tie && tie", "as words"),
        ("tie # or not", "no comments"),
        ("same_suit(player.first)", "two cards"),
        ("of_a_kind(7) == 1", "1 to 6"),
        ("count(card.face for card in (player, player.first)) == 1", "once"),
        ("count(card.face for card in player) == 1 and card.face", "unknown fact 'card'"),
        ("open('x')", "unknown function 'open'"),
        ("player.__class__", "unknown fact"),
        ("9 ** 9 ** 9", "not in the condition language"),
        ("(" * 900 + "tie" + ")" * 900, "50 levels"),
        ("not " * 400 + "tie", "50 levels"),
        ("-" * 1990 + "1 < 2", "50 levels"),
        ("tie or " * 300 + "tie", "2,000 characters"),
        (NESTED, "20,000 parts"),
        ("", "empty"),
    ],
    ids=lambda text: text[:30],
)
def test_refusals(run, condition, reason):
    assert reason in run.error("chance --", condition)


def test_fifty_levels_are_allowed():
    deep = "(not " * 48 + "tie" + ")" * 48
    assert chance(condition=deep).ways == 475627426473216


def test_an_undrawn_third_card_makes_its_comparison_false():
    def ways(condition):
        return chance(condition=condition).ways

    fives = ways("player.third.value == 5")
    assert ways("player.third.value != 5") == ways("player.drew") - fives
    assert ways("not player.third.value == 5") == ways("True") - fives


WORDS = "player banker . first third total suit rank ( ) , == < in not and or + - % 1 9 "
WORDS += "'K' 'red' count same_suit of_a_kind for card if [ ] tie lambda : * \\ '"


@settings(max_examples=600)
@given(st.text() | st.lists(st.sampled_from(WORDS.split()), max_size=14).map(" ".join))
def test_arbitrary_text_raises_only_our_errors(text):
    try:
        expression = parse_condition(text).expression
    except OddsError as error:
        assert "\n" not in str(error)
    else:
        assert 0 <= expression.low <= expression.high <= 1


def test_an_error_names_the_file_the_line_and_the_fix(run):
    write_bet("lucky.toml", ("tie", 1), ("banker.totl == 6", 20, "Three-card 6"))
    assert run.error("--bet lucky.toml") == (
        "Error: lucky.toml, line 2 (\"Three-card 6\"): unknown fact 'banker.totl' at column 1."
        " Did you mean 'banker.total'?\n"
    )


LINE = '[[line]]\nwhen = "tie"\npays = 8\n'


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('name = "x"', "no lines"),
        (f'rules = "x"\n{LINE}', "Did you mean 'rule'?"),
        (f'{LINE}offered = "tie"', "above the first"),
        (f"{LINE}commission = 5", "true or false"),
        (f'{LINE}name = "a"\n{LINE}name = "A"', "taken"),
        (f'{LINE}name = "\\u001b[2J"', "control character"),
        ('[[line]]\nwhen = "tie"', "'pays' is missing"),
        (LINE.replace("8", "-1"), "negative"),
        (LINE.replace("8", "1.000"), "two ways"),
        (LINE.replace("8", "1e999999999"), "50 digits"),
        (LINE.replace("8", "9" * 5000), "50 digits"),
        (LINE.replace('"tie"', "\u201ctie\u201d"), "curly"),
        (LINE * 501, "500 lines"),
        (f'offered = "player.natural and player.drew"\n{LINE}', "never offered"),
    ],
    ids=lambda text: text[-20:],
)
def test_bad_bet_files(run, text, reason):
    assert reason in run.error("--bet -", stdin=text.encode())


def test_a_line_that_no_coup_reaches_gets_a_warning(tmp_path):
    file = write_bet(tmp_path / "b.toml", ("tie", 8), ("tie and cards == 4", 9, "Shadowed"))
    with pytest.warns(OddsWarning, match="Shadowed.*no coup can reach"):
        analyze(bets=file)


def test_a_line_that_only_this_shoe_rules_out_gets_none(run):
    assert run("--shoe 5=9 --bet dragon-7").err == ""


def test_two_bets_with_one_key(run):
    write_bet("tie.toml", ("tie", 9))
    assert "KEY=FILE" in run.error("--bet tie --bet tie.toml")
    assert list(run.json("--bet tie --bet nine=tie.toml")["bets"]) == ["tie", "nine"]


def test_a_catalog_file_can_be_copied_and_saved_on_windows(run):
    text = run.out("bets lucky-nines").replace("\n", "\r\n")
    for encoding in ("utf-8-sig", "utf-16"):
        Path("mine.toml").write_bytes(text.encode(encoding))
        assert run.out("--bet mine.toml --value mine.house_edge --digits 2") == "8.27%"


def test_all_leaves_out_what_the_shoe_cannot_price(run):
    result = run("--bet all --remove 0 --format csv")
    assert "player-pair (needs ranks)" in result.err
    assert "\ndragon-7," in result.out and "\nplayer-pair," not in result.out

"""Sentences that a reader acts on, for inputs where the figures alone would mislead."""

from pathlib import Path

import pytest

from exact_odds import audit, removal, session


def test_the_usual_tags_are_the_best_that_people_can_keep():
    tags = removal(bets="lucky-6").bets["lucky-6"].usual_tags.tags
    assert {card: tag for card, tag in tags.items() if tag} == {"6": -1, "7": 1, "8": 1, "9": 1}


@pytest.mark.parametrize("bet", ["player-pair", "perfect-pair"])
def test_a_report_with_no_count_does_not_read_as_safe(run, bet):
    run.out(f"report --bet {bet} --output report.html")
    assert "does not make it safe" in Path("report.html").read_text("utf-8")


def test_a_deal_that_costs_more_than_the_edge_says_so():
    def summary(rolling):
        found = session(wagers="banker=10000", coups=600, rebate="10%", rolling=rolling)
        return " ".join(found.to_dict()["summary"])

    assert "the house loses" in summary("2.6%") and "the house loses" not in summary("1%")


def test_payouts_that_are_all_off_alike_have_one_cause():
    tie = {"player": "K 8", "banker": "Q 8", "bet": "tie"}
    won = {"player": "K 9", "banker": "Q 8", "bet": "player", "stake": 5, "profit": 5}
    rows = [row for n in range(1, 10) for row in (tie | {"stake": n, "profit": 11 * n}, won, won)]
    assert "over by 3 times its stake" in audit(rows).causes[0].details[0]


@pytest.mark.parametrize(
    ("line", "fix"),
    [
        ("--bet 'Lucky Six'", "'lucky-6'"),
        ("--bet ez-banker", "'banker-ez'"),
        ("--bet egalite", "'tie-9'"),
        ("removal --bet lucky-6 --tags '6=-1 9=0.5'", "Double every tag"),
    ],
)
def test_a_refusal_gives_the_fix(run, line, fix):
    assert fix in run.error(line)

"""Sentences that a reader acts on, for inputs where the figures alone would mislead."""

from pathlib import Path

import openpyxl
import pytest

from exact_odds import InputError, audit, removal, session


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
        ("--bet 'Lucky Seven'", "'lucky-7'"),
        ("--bet ez-banker", "'banker-ez'"),
        ("--bet egalit", "'egalite'"),
        ("removal --bet lucky-6 --tags '6=-1 9=0.5'", "Double every tag"),
    ],
)
def test_a_refusal_gives_the_fix(run, line, fix):
    assert fix in run.error(line)


@pytest.mark.parametrize("line", ["1;K 5 6;2 4;Banker", "1,P,8,3", "Coup 1: Kh 5d 6c v 2c 4s"])
def test_a_sheet_of_unsplit_lines_is_game_data(tmp_path, line):
    book = openpyxl.Workbook()
    for row in [("player", "banker"), ("K 9", "2 4")]:
        book.active.append(row)
    other = book.create_sheet("Pasted")
    for _ in range(9):
        other.append([line])
    book.save(tmp_path / "log.xlsx")
    with pytest.raises(InputError, match="Pasted"):
        audit(tmp_path / "log.xlsx")


def test_a_burn_is_stated(run):
    line = "simulate --game dragon-tiger --bet dragon-big --shoes 2"
    assert "1 card, unseen, before each coup" in run.out(line)


def test_an_impossible_event_reads_never(run):
    assert " never\n" in run.out("chance 'player.total == 9 and player.total == 8'")

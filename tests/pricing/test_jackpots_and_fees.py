"""Today's casino games: published figures, fees, jackpots, partial losses and bad files."""

from collections import Counter
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

import exact_odds as odds
from tests import naive
from tests.helpers import PUBLISHED, ROOT, matches, write_tableau

GAMES = {game["name"]: game for game in PUBLISHED["game"]}
# The published eight-deck ways.
WAYS = {"player": 2230518282592256, "banker": 2292252566437888, "tie": 475627426473216}
WIN, LOSS, TIE = (Fraction(ways, sum(WAYS.values())) for ways in WAYS.values())
FEE = Fraction(1, 5)
WITH_FEE = {
    "name": "fee",
    "fee": "20%",
    "line": [{"when": "player.wins", "pays": 1}, {"when": "tie", "pays": "push"}],
}


def priced(bet, shoe=None, **options):
    return odds.analyze(shoe, bets={"b": bet}, **options).bets["b"]


def test_7_up():
    game = GAMES["7 Up"]
    for name, printed in [
        ("7-up-player", game["player_edge"]),
        ("super-7s", game["super_7s_edge"]),
        ("super-7s", "8.8616%"),
        ("7-up-banker", "2.5592%"),
        ("7-up-tie", "4.0503%"),
    ]:
        found = priced(name, odds.Shoe.from_decks(game["decks"]), tableau="7-up")
        assert matches(found.house_edge, printed), name


def test_baccarat_gold():
    found = odds.analyze(tableau="baccarat-gold").outcomes
    assert {name: str(each.ways) for name, each in found.items()} == GAMES["Baccarat Gold"]["ways"]


def test_dragon_dragon():
    game, found = GAMES["Dragon Dragon"], priced("dragon-dragon", jackpot=0)
    assert [str(line.ways) for line in found.lines[:-1]] == game["ways"]
    assert matches(found.rtp, game["fixed_pays_return"])


@pytest.mark.parametrize(
    ("name", "printed"),
    [("player", "98.8872%"), ("banker", "98.7406%"), ("tie", "92.7817%"), ("pair", "92.5274%")],
)
def test_prosperity_tree(name, printed):
    rtp = priced(ROOT / "docs" / "examples" / "prosperity-tree" / f"{name}.toml").rtp
    assert matches(rtp, printed) and matches(rtp, GAMES["Prosperity Tree"]["rtp"][name])


def test_multipliers_of_several_sizes():
    found = priced(ROOT / "docs" / "examples" / "multiplied.toml")
    assert matches(found.house_edge, "13.7399%") and matches(found.rtp, "88.5501%")
    assert matches(found.variance, "1.475213")


def test_bets_that_need_an_option_say_so(run):
    special = {"7-up-player", "7-up-banker", "7-up-tie", "super-7s", "dragon-dragon"}
    assert set(odds.bet_names(all=True)) - set(odds.bet_names()) == special
    assert special <= run.json("bets")["bets"].keys()
    assert "--jackpot" in run.error("--bet dragon-dragon")
    for line in ("--bet super-7s", "chance super-7s", "streak super-7s --length 2 --coups 9"):
        assert "--tableau 7-up" in run.error(line)
    assert run.out("chance super-7s --tableau 7-up")
    copy = write_tableau("copy.toml", naive.STANDARD | {"player_first_card": "7"})
    assert run.out("--bet 7-up-tie --tableau", copy)


def test_a_partial_loss():
    bet = {"line": [{"when": "player.wins", "pays": 1}, {"when": "tie", "loses": "1/2"}]}
    found = priced(bet)
    assert found.house_edge == LOSS + TIE / 2 - WIN
    assert found.variance == WIN + LOSS + TIE / 4 - found.house_edge**2
    assert (found.hit_frequency, found.push_frequency) == (WIN, 0)
    assert odds.settle(odds.deal("9 9 K K"), bet=bet, stake=5, chip=1) == Fraction(-5, 2)


JACKPOT = {
    "name": "meter",
    "line": [
        {"when": "tie", "jackpot": "10%", "envy": 6},
        {"when": "player.wins", "pays": 1, "jackpot": "1/100"},
    ],
}


@pytest.mark.parametrize(("stake", "seats"), [(1, 1), (5, 1), (5, 4)])
def test_jackpots_and_envy_are_amounts(stake, seats):
    on_tie, on_win = 20 - stake + 6 * (seats - 1), stake + 2
    found = priced(JACKPOT, jackpot=200, stake=stake, seats=seats)
    assert -found.house_edge * stake == TIE * on_tie + WIN * on_win - LOSS * stake
    played = odds.session(wagers=[(JACKPOT, stake)], jackpot=200, seats=seats)
    assert played.coup.nets == {on_tie: TIE, on_win: WIN, -stake: LOSS}
    coup = odds.deal("9 9 K K")
    assert odds.settle(coup, bet=JACKPOT, jackpot=200, stake=stake, seats=seats) == on_tie


def test_a_system_cannot_scale_a_jackpot():
    with pytest.raises(odds.InputError, match="stake that never changes"):
        odds.session(wagers=[(JACKPOT, 1)], jackpot=200, system="martingale", coups=3)


def test_a_fee_moves_the_edge_but_not_hits_or_pushes():
    found = priced(WITH_FEE)
    assert found.house_edge == LOSS - WIN + FEE
    assert found.rtp == (2 * WIN + TIE) / (1 + FEE)
    assert (found.hit_frequency, found.push_frequency) == (WIN, TIE)
    assert [line.pays for line in found.lines] == [1, 0, -1]
    assert odds.settle(odds.deal("9 9 K K"), bet=WITH_FEE, stake=10) == -2
    assert priced(WITH_FEE | {"fee": "150%"}).hit_frequency == WIN


def test_no_fee_where_the_bet_is_not_offered():
    found = odds.joint(bets=WITH_FEE | {"offered": "not tie"})
    assert found == {(1 - FEE,): WIN, (0,): TIE, (-1 - FEE,): LOSS}


@pytest.mark.parametrize("system", ["flat", "martingale"])
@pytest.mark.parametrize("bankroll", [5, 6, 17, 18, 30])
def test_systems_go_by_the_net_before_the_fee_and_ruin_counts_it(system, bankroll):
    ends = Counter()
    for path in product([(1, WIN), (0, TIE), (-1, LOSS)], repeat=4):
        money, stake, chance = bankroll, 5, 1
        for result, own in path:
            chance *= own
            if money >= stake * (1 + FEE):
                money += stake * (result - FEE)
                stake = {1: 5, 0: stake, -1: 2 * stake}[result] if system == "martingale" else 5
        ends["ruin"] += chance * (money < stake * (1 + FEE))
        ends["expectation"] += chance * (money - bankroll)
    found = odds.session(wagers=[(WITH_FEE, 5)], system=system, bankroll=bankroll, coups=4).session
    assert {name: getattr(found, name).exact for name in ends} == ends


def test_a_promotions_fee_is_paid_in_cash():
    found = odds.promotion(wager=[(WITH_FEE, 1)])
    # A chip is kept on a push, and each coup that it rides costs a fee.
    assert found.free_bet == (WIN - FEE) / (WIN + LOSS)
    assert found.match_play == (2 * WIN - LOSS - 2 * FEE) / (WIN + LOSS)
    assert found.dead_chips.value == (WIN - FEE) / LOSS


LINE = '[[line]]\nwhen = "tie"\n'
MULTIPLIED = f'{LINE}pays = 1\nmultiplied_by = "player"\n'


def table(cards="{ 1 = 1 }", times="{ 2 = 1 }"):
    return f"[multipliers]\ncards = {cards}\ntimes = {times}\n"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        *(
            (f"{LINE}{key} = {value}", key)
            for key in ("loses", "jackpot")
            for value in ('"150%"', '"-1/2"', "0", '"half"', "true", "[1]", "0.5", "nan")
        ),
        (f'{LINE}loses = "1/2"\npays = 1', "takes the place of 'pays'"),
        (f'{LINE}loses = "1/2"\njackpot = "1%"', "takes the place of 'jackpot'"),
        (f'{LINE}pays = "-1/2"', 'loses = "1/2"'),
        (f'{LINE}jackpots = "1%"', "Did you mean 'jackpot'"),
        (f"{LINE}envy = 5", "pays"),
        (f'{LINE}pays = "lose half"', 'loses = "1/2"'),
        (f'{LINE}pays = "10% of jackpot"', 'jackpot = "100%"'),
        *((f"{LINE}jackpot = {meter}", "meter with --jackpot") for meter in (50000, '"$5,000"')),
        (f"{LINE}jackpot = 100", "Add the % sign"),
        (f"jackpot = 50000\n{LINE}pays = 1", "meter with --jackpot"),
        (f"seats = 7\n{LINE}pays = 1", "--seats"),
        (f"envy = 5\n{LINE}pays = 1", "under each [[line]]"),
        (f'{table()}fee = "20%"\n{MULTIPLIED}', "Move it above [multipliers]"),
        (table(cards="5") + MULTIPLIED, "{ 5 = 1 }"),
        (table(times='{ 2 = "50%", 3 = 50 }') + MULTIPLIED, "all or none"),
        *((f"{LINE}pays = 1\nenvy = {value}", "envy") for value in ("-5", '"5%"', "true", "{}")),
        *((f"fee = {fee}\n{LINE}pays = 1", "fee") for fee in ('"-1%"', "20", '"x"', "true", "[]")),
        (f'{LINE}pays = 1\nfee = "20%"', "belongs to the bet"),
        (f'tableau = "7up!"\n{LINE}pays = 1', "tableau"),
        (MULTIPLIED, "needs the bet's multipliers"),
        (f"{table()}{LINE}pays = 1", "no line uses"),
        (f"multipliers = 2\n{MULTIPLIED}", "not a table"),
        (f"[multipliers]\ncards = {{ 1 = 1 }}\n{MULTIPLIED}", "times"),
        (f"{table()}time = 1\n{MULTIPLIED}", "unknown key 'time'"),
        *(
            (table(cards=cards) + MULTIPLIED, "cards")
            for cards in ("8", "{}", "{ 53 = 1 }", "{ -1 = 1 }", "{ x = 1 }", "{ 1 = 1, 01 = 1 }")
        ),
        *(
            (table(times=f"{{ {times} }}") + MULTIPLIED, "times")
            for times in (
                *("2 = 0", "2 = -1, 3 = 2", '2 = "x"', "2 = true", "2 = [1]", "2 = inf"),
                *("0 = 1", '"1/2" = 1', "2.5 = 1", '2 = 1, "4/2" = 1', '"1e40" = 1'),
                ", ".join(f"{times} = 1" for times in range(2, 15)),
            )
        ),
        *(
            (f"{table()}{LINE}pays = 1\nmultiplied_by = {by}", "multiplied_by")
            for by in ('""', "3", "[]", '"dealer"', '"tie"', '"player, player.first"')
        ),
        (f'{table()}{LINE}pays = 1\nmultiplied_by = "player, card1"', "card1 to card6"),
        (f'{table()}{LINE}pays = "push"\nmultiplied_by = "player"', "pays none"),
    ],
    ids=lambda value: value.replace(LINE, "").replace("\n", " ")[:60],
)
def test_a_bad_bet_file_gets_one_line(run, text, reason):
    Path("bad.toml").write_text(text)
    assert reason in run.error("--bet bad.toml")


def test_weights_may_be_percentages(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.toml").write_text(table(times='{ 2 = "87.5%", 3 = "12.5%" }') + MULTIPLIED)
    Path("b.toml").write_text(table(times="{ 2 = 7, 3 = 1 }") + MULTIPLIED)
    assert priced("a.toml").house_edge == priced("b.toml").house_edge


@pytest.mark.parametrize(("part", "shown"), [("1/4", "lose 25%"), ("1/3", "lose 1/3")])
def test_a_partial_loss_does_not_read_as_an_amount(run, part, shown):
    Path("part.toml").write_text(f'{LINE}loses = "{part}"')
    assert shown in run.out("paytable --bet part.toml")


def test_7_up_at_the_usual_payouts_points_to_its_own(run):
    text = " ".join(run.out("--tableau 7-up").split())
    assert "--bet 7-up-player --bet 7-up-banker --bet 7-up-tie." in text
    for line in ("--tableau 7-up --bet player=7-up-player", "--tableau baccarat-gold"):
        assert "own payouts" not in run.out(line)


def test_a_line_that_the_printed_card_rules_out_says_so():
    with pytest.warns(Warning, match="reach this line with the printed 7"):
        priced({"line": [{"when": "player.first.rank == '9'", "pays": 9}]}, tableau="7-up")


@pytest.mark.parametrize("card", ["7h", "", "11", 0, True, ["7"]])
def test_a_bad_printed_card_gets_one_line(run, card):
    path = write_tableau("bad.toml", naive.STANDARD | {"player_first_card": card})
    assert "player_first_card" in run.error("--tableau", path)


@pytest.mark.parametrize("options", ["-1", "x", "5%", "9 --seats 0", "9 --seats 2.5"])
def test_a_bad_meter_or_number_of_seats_gets_one_line(run, options):
    run.error(f"--bet dragon-dragon --jackpot {options}")

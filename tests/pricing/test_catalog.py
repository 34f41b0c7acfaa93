"""The catalog against what its sources print, and the names by which its bets are found."""

import re
import tomllib
from fractions import Fraction
from functools import cache
from random import Random

import pytest

from exact_odds import analyze, bet_names, chance, load_bet, load_game
from exact_odds.catalog import every_bet, families, game_names, key_of
from exact_odds.document.definitions import digest
from tests import naive
from tests.helpers import DATA, matches

PUBLISHED = tomllib.loads((DATA / "catalog.toml").read_text("utf-8"))
PAYTABLES = [
    pytest.param(bet, table, id=f"{bet['name']}-{number}")
    for bet in PUBLISHED["bet"]
    for number, table in enumerate(bet["paytable"], 1)
]
# Some sources count only the first four cards, in fewer orders.
DRAWS_PER_WAY = dict.fromkeys(("lucky-nines", "jackpot-baccarat"), 412 * 411 * 24)
DRAWS_PER_WAY["perfect-pair-both"] = 412 * 411 * 4
OTHERS_SITES = "user-casino|jndiario|uskt8|vegasfreedom|kasoom|wordstreetjournal|sonofdave"


@cache
def at_every_paytable(key, game, decks):
    return list(analyze(bets=key, game=game, decks=decks, pays="all").bets.values())


@pytest.mark.filterwarnings("ignore:pays=.all. has no effect")
@pytest.mark.parametrize(("bet", "table"), PAYTABLES)
def test_a_published_paytable_is_there_and_its_figures_hold(bet, table):
    pays = [Fraction(line.rpartition(": ")[2]) for line in table["pays"]]
    versions = at_every_paytable(bet.get("extends", bet["name"]), bet.get("game"), table["decks"])
    (odds,) = (odds for odds in versions if [line.pays for line in odds.lines[:-1]] == pays)
    holds = []
    if "house_edge" in table:
        holds.append(matches(odds.house_edge, table["house_edge"]))
    if "probability" in table:
        holds.append(matches(odds.hit_frequency, table["probability"]))
    if "ways" in table:  # a source may skip lines
        per_draw = DRAWS_PER_WAY.get(bet["name"], 1)
        ours = {Fraction(line.ways, per_draw) for line in odds.lines}
        holds.append(set(map(int, table["ways"])) <= ours)
    assert all(holds) != ("why" in table)


def test_there_are_159_bets_each_with_a_rule_a_source_and_a_family():
    files = [
        bet
        for game in map(load_game, game_names())
        for key, bet in every_bet(game).items()
        if game.draws or key not in game.outcomes
    ]
    assert len(files) == 159
    for bet in files:
        sources = [bet.source, *(table.source for table in bet.paytables)]
        assert bet.rule and bet.family
        assert not any(s.startswith("http") or re.search(OTHERS_SITES, s) for s in sources)


@pytest.mark.parametrize("game", game_names())
def test_no_family_shares_a_name_with_a_bet(game):
    bets = every_bet(load_game(game))
    names = {*bets, *(key_of(name) for bet in bets.values() for name in bet.other_names)}
    assert not names & families(load_game(game)).keys()


def test_other_names_and_families(run):
    ties = [f"tie-{total}" for total in range(10)]
    for entry in PUBLISHED["other_name"]:
        keys = ties if " to " in entry["bet"] else entry["bet"].split(", ")
        for name in entry["names"]:
            found = analyze(bets=name.removesuffix(" (4-5-6)")).assumptions.bets.values()
            assert {bet.name for bet in found} == {load_bet(key).name for key in keys}
    assert list(analyze(bets="Egalite").bets) == ties
    assert load_bet("Tie on 7") == load_bet("tie-7")
    assert load_bet("tiger") == load_bet("lucky-6")
    assert "tie-0, tie-1" in run.error("session --wager egalite=5")
    assert "takes no key" in run.error("--bet k=egalite")
    assert "'small-6'" in run.error("--bet smal-6")
    assert "small-tiger" in run.error("--bet small-six")


def test_the_list_shows_families_and_then_one_in_full(run):
    listing = run.out("bets")
    assert listing.count("\n") < 60 and "tie-0 to tie-9" in listing
    assert "Paytable B: 12, 23." in " ".join(run.out("bets sixes").split())
    assert list(run.json("bets")["bets"]) == bet_names(all=True)
    assert run.json("bets lucky-6")["bets"]["lucky-6"]["paytables"]["B"]["pays"][1] == "23 to 1"


def test_a_line_that_no_coup_reaches_is_kept_without_a_warning(run):
    result = run("--bet matching-dragon-9 --value matching-dragon-9.lines.0.ways")
    assert result == (0, "0\n", "")
    run.out("bets matching-dragon-9 --output mine.toml")
    assert "no coup can reach" in run("--bet mine.toml").err


def test_paytables_and_a_family_leave_the_digest_alone():
    plain = {"name": "x", "line": [{"when": "tie", "pays": 8}]}
    more = plain | {"family": "Ties", "paytables": {"B": [9]}}
    assert digest(load_bet(plain)) == digest(load_bet(more))


NEW_WORDS = [
    "player.suited",
    "not winner.suited",
    "same_suit(opening)",
    "count(card.face for card in opening) == 1",
    "max(card.value for card in (opening, player.third)) > 3",
    "of_a_kind(2, opening) == 1",
    "of_a_kind(2, banker, player.third) == 1",
    "straight(opening)",
    "straight(player)",
    "not straight(winner, loser.first)",
    "straight(player.first, banker.third)",
]


@pytest.mark.parametrize("ranks", ["A 2 3 4 K Q", "A K Q J 10 2", "A A 2 2 3 K"])
def test_the_naive_dealer_agrees_on_each_new_word(ranks):
    random = Random(ranks)
    shoe = [rank + random.choice("hhs") for rank in [*ranks.split(), "3"]]
    coups, counts = naive.weighted_facts(shoe), {card: shoe.count(card) for card in shoe}
    for condition in NEW_WORDS:
        ways = chance(counts, condition=condition).ways
        assert ways == naive.line_ways([condition], coups)[0], condition


def test_a_hand_or_a_card_may_still_have_the_name_of_a_new_word():
    game = {"hands": ["opening", "straight"], "cards": 2, "ranking": ["hand.total"], "tie_pays": 8}
    assert chance(game=game, condition="opening.pair").probability == Fraction(31, 415)
    faces = "count(opening.face for opening in (card1,)) == 1"
    assert chance(condition=faces).probability == Fraction(3, 13)

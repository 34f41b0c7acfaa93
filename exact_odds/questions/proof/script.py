"""Writes the proof script, which deals every draw by itself and shares no code with the engine."""

import re
from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction
from textwrap import fill
from typing import Any

from exact_odds.bets.bet import Bet
from exact_odds.document import shown
from exact_odds.document.analysis import Analysis
from exact_odds.document.assumed import assumed_facts
from exact_odds.document.figures import exact_text, in_full
from exact_odds.errors import LimitError
from exact_odds.game.cards import ANY_TEN, VALUES, Card, Detail
from exact_odds.game.game import Game, placed
from exact_odds.game.shoe import count_of
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.questions.proof.conditions import Translator, variable
from exact_odds.version import __version__
from exact_odds.wording import listed, visible

MAX_DEALS = 12_000_000  # the kinds of card, to the power of the cards in a coup
_WIDTH = 100
_READS_RANKS = re.compile(r"\.(rank|number|face|pair)\b|\b(same_rank|of_a_kind|straight)\b")
_READS_SUITS = re.compile(r"[._](suit|suited|color)\b")
_READS_CARDS = re.compile(r"\.(value|rank|number|face|pair|suit|suited|color)\b|sets_of|in_a_row")

_OPENING = '''"""Checks the house edges that baccarat-odds {version} claims, with Python alone."""
{assumptions}
import sys
from collections import Counter
from fractions import Fraction
from itertools import product
from math import perm

CLAIMS = {{
{claims}
}}'''
_CARD = """
class Card:
    def __init__(self, rank, suit=None):
        self.rank, self.suit, self.face = rank, suit, rank in ("J", "Q", "K")
        self.number = "A 2 3 4 5 6 7 8 9 10 J Q K".split().index(rank) + 1
        self.value = self.number if self.number < 10 else 0
        self.color = suit and ("red" if suit in ("diamonds", "hearts") else "black")
"""
_DRAW = '''
def draw(number, gone=()):
    """Each way to deal so many cards after those that are gone, and how often it happens."""
    for cards in product(SHOE, repeat=number):
        ways = 1
        for place, card in enumerate(cards):
            ways *= SHOE[card]{less_gone}
        if ways:
            yield cards, ways'''
_PUNTO_BANCO = '''
def coups():
    """Each Player hand against each Banker hand, with the cards used and their ways."""
    for opening, ways in draw({opening}):
        player, banker = {hands}
        p, b = total(player), total(banker)
        is_over = p in NATURALS or b in NATURALS{or_tied}
        for third, third_ways in draw(int(not is_over and p in PLAYER_DRAWS_ON), opening):
            draws = total(third) in BANKER_DRAWS_AGAINST[b] if third else b in BANKER_DRAWS_ON
            for last, last_ways in draw(int(not is_over and draws), opening + third):
                used = opening + third + last
                yield player + third, banker + last, used, ways * third_ways * last_ways'''
_WITHOUT_DRAWS = '''
def coups():
    """Each hand against each other hand, with the cards used and their ways."""
    for used, ways in draw({cards}):
        yield used[0::2], used[1::2], used, ways

def strength(hand):
    """Hands are compared by each of these in turn. Higher, or true, wins."""
    return [{ranking}]'''
_WITH_NEXT_CARDS = '''
def coups_with_next_cards():
    """A bet reads the shoe's first {turns} cards, whether or not the coup uses them."""
    for one, other, used, ways in coups():
        for unused, more_ways in draw(max({turns} - len(used), 0), used):
            yield one, other, used + unused, ways * more_ways'''
_PAYTABLES_DOCSTRING = '''\
    """Each bet's lines: a condition, and the net on one unit. The first that holds pays."""'''
_CHECK = """
tally = {{bet: Counter() for bet in CLAIMS}}  # the ways of each net
for one, other, used, ways in {coups}():
    ways *= {fill}  # so that every draw has six cards
    one, other = Hand(one), Hand(other)
    one.wins, other.wins = {one} > {other}, {other} > {one}
    for bet, lines in paytables(one, other{shoe}).items():
        tally[bet][next(net for holds, net in lines if holds)] += ways

for bet, ways_by_net in tally.items():
    placed = {{net: ways for net, ways in ways_by_net.items() if net is not None}}
    edge = -sum(Fraction(net) * ways for net, ways in placed.items()) / sum(placed.values())
    print(bet, edge)
    if edge != Fraction(CLAIMS[bet]):
        sys.exit(f"That is NOT what was claimed, which is {{CLAIMS[bet]}}.")
print("Every claim holds.", file=sys.stderr)
"""
# Each of these goes into the script only if a condition uses it.
_FUNCTIONS = {
    "same(": """
def same(values):
    values = set(values)
    return len(values) == 1 and None not in values""",
    "sets_of(": """
def sets_of(size, cards):
    return list(Counter(card.rank for card in cards).values()).count(size)""",
    "in_a_row(": """
def in_a_row(cards):
    ace_low = sorted(card.number for card in cards)
    ace_high = sorted(14 if number == 1 else number for number in ace_low)
    return any(row == list(range(row[0], row[0] + len(row))) for row in (ace_low, ace_high))""",
}
_HAND_FACTS = {
    "dealt": "cards",
    "initial": "total(cards[:2])",
    "natural": "total(cards[:2]) in NATURALS",
    "cards": "len(cards)",
    "drew": "len(cards) == 3",
    "pair": "cards[0].rank == cards[1].rank",
    "suited": "cards[0].suit is not None and cards[0].suit == cards[1].suit",
    "first": "cards[0]",
    "second": "cards[1]",
    "third": "cards[2] if len(cards) == 3 else None",
}
_COUP_FACTS = {
    "tie": "not {0}.wins and not {1}.wins",
    "margin": "abs({0}.total - {1}.total)",
    "cards": "{0}.cards + {1}.cards",
    "opening": "{0}.dealt[:2] + {1}.dealt[:2]",
    "winner": "{0} if {0}.wins else {1}",
    "loser": "{1} if {0}.wins else {0}",
    **{f"card{turn + 1}": f"shoe[{turn}]" for turn in range(6)},
}


def script_for(analysis: Analysis) -> str:
    assumptions = analysis.assumptions
    game, infinite = assumptions.game, assumptions.shoe.infinite
    detail = _detail_for(assumptions)
    paytables, code = _paytables(assumptions)
    ranking = ", ".join(map(Translator(["hand"], draws=False, printed=False), game.ranking))
    code += " " + ranking
    has_cards = bool(_READS_CARDS.search(code))
    turns = max(map(int, re.findall(r"shoe\[(\d)\]", code)), default=-1) + 1
    facts = shown(assumed_facts(assumptions)).pairs
    stated = "; ".join(f"{label}: {text}" for label, text in facts)
    claims = {key: exact_text(odds.house_edge) for key, odds in analysis.bets.items()}
    opening = _OPENING.format(
        version=__version__,
        assumptions=fill(visible(stated), _WIDTH, initial_indent="# ", subsequent_indent="# "),
        claims="\n".join(f'    {_literal(key)}: "{edge}",' for key, edge in claims.items()),
    )
    check = _CHECK.format(
        coups="coups_with_next_cards" if turns else "coups",
        fill="SIZE ** (6 - len(used))" if infinite else "perm(SIZE - len(used), 6 - len(used))",
        one="one.total" if game.draws else "strength(one)",
        other="other.total" if game.draws else "strength(other)",
        shoe=", used" if turns else "",
    )
    parts = [
        opening,
        *([_CARD] if has_cards else []),
        *_shoe_and_rules(assumptions, detail, has_cards),
        f"\ndef total(cards):\n    return sum({'card.value for card in ' * has_cards}cards) % 10",
        _DRAW.format(less_gone="" if infinite else " - (gone + cards[:place]).count(card)"),
        _coups(assumptions, ranking),
        *([_WITH_NEXT_CARDS.format(turns=turns)] if turns else []),
        *_hand_class(code),
        *(definition for call, definition in _FUNCTIONS.items() if call in code),
        f"\ndef paytables({', '.join([*map(variable, game.hands), *['shoe'] * bool(turns)])}):",
        paytables,
        check,
    ]
    return "\n".join(parts)


def _hand_class(code: str) -> Iterator[str]:
    """Write the class of a hand, with the facts that `code` reads."""
    yield "\nclass Hand:\n    def __init__(self, cards):\n        self.total = total(cards)"
    for fact, meaning in _HAND_FACTS.items():
        if re.search(rf"\.{fact}\b", code):
            yield f"        self.{fact} = {meaning}"


def _literal(text: str) -> str:
    return repr(text) if '"' in text or "\\" in text else f'"{repr(text)[1:-1]}"'


def _given(assumptions: Assumptions) -> str:
    """Write the coups that were asked for as one condition; "" means all of them."""
    parts = [f"({assumptions.given.text})"] if assumptions.given else []
    for (hand, order), card in placed(assumptions.start):
        name = f"{hand}.{('first', 'second', 'third')[order]}"
        fact = "rank" if card.value == 0 and card.rank != ANY_TEN else "value"
        parts.append(f"{name}.{fact} == {getattr(card, fact)!r}")
        parts += [f"{name}.suit == {card.suit!r}"] if card.suit else []
    return " and ".join(parts)


def _detail_for(assumptions: Assumptions) -> Detail:
    """Decide whether the script must tell ranks and suits apart, and refuse too many deals."""
    shoe, game = assumptions.shoe, assumptions.game

    def detail_read(bets: Collection[Bet]) -> Detail:
        conditions = [line.when.text for bet in bets for line in bet.lines]
        conditions += [bet.offered.text for bet in bets if bet.offered]
        text = " ".join([*game.ranking, _given(assumptions), *conditions])
        ranks, suits = bool(_READS_RANKS.search(text)), bool(_READS_SUITS.search(text))
        return Detail(ranks and shoe.detail.ranks, suits and shoe.detail.suits)

    detail = detail_read(assumptions.bets.values())
    kinds = sum(count_of(shoe, card) > 0 for card in detail.labels().values())
    if (needed := kinds**game.most_cards) > MAX_DEALS:
        on_suits = [key for key, bet in assumptions.bets.items() if detail_read([bet]).suits]
        cause = "these coups" if detail_read([]).suits else listed(on_suits)
        raise LimitError(
            f"a script cannot prove {cause} on this shoe: with suits there are up to {needed:,}"
            f" deals, over the limit of {MAX_DEALS:,}. Leave out what reads suits, or give a shoe"
            " of fewer different cards."
        )
    return detail


def _dictionary(name: str, entries: Mapping[Any, object], comment: str) -> str:
    """Write a constant that is a dictionary, with as many entries on a line as fit."""
    lines = [f"{name} = {{  # {comment}", "   "]
    for key, value in entries.items():
        entry = f" {key}: {value},"
        if len(lines[-1] + entry) > _WIDTH:
            lines.append("   ")
        lines[-1] += entry
    return "\n".join([*lines, "}"])


def _shoe_and_rules(assumptions: Assumptions, detail: Detail, has_cards: bool) -> Iterator[str]:
    def python(card: Card) -> str:
        if not has_cards:
            return str(card.value)
        rank = "10" if card.rank == ANY_TEN else card.rank
        return f'Card("{rank}", "{card.suit}")' if card.suit else f'Card("{rank}")'

    shoe, tableau = assumptions.shoe, assumptions.tableau
    counts = {python(card): count_of(shoe, card) for card in detail.labels().values()}
    held = {card: count for card, count in counts.items() if count}
    note = "" if detail.ranks else ", with all tens and faces taken together"
    yield _dictionary("SHOE", held, f"the count of each card{note}")
    yield "SIZE = sum(SHOE.values())"
    if not assumptions.game.draws:
        return
    if tableau.printed:
        yield f"PRINTED = {python(tableau.printed)}  # Player's first card, which is not dealt"
    yield f"NATURALS = {sorted(tableau.naturals)}"
    yield f"PLAYER_DRAWS_ON = {sorted(tableau.player_draws_on)}"
    yield f"BANKER_DRAWS_ON = {sorted(tableau.banker_draws_on)}  # if Player stood"
    against = {
        total: "range(10)" if len(thirds) == len(VALUES) else sorted(thirds)
        for total, thirds in enumerate(tableau.banker_draws_against)
        if total not in tableau.naturals
    }
    yield _dictionary("BANKER_DRAWS_AGAINST", against, "Banker's total: Player's third card")


def _coups(assumptions: Assumptions, ranking: str) -> str:
    game, tableau = assumptions.game, assumptions.tableau
    if not game.draws:
        return _WITHOUT_DRAWS.format(cards=game.most_cards, ranking=ranking)
    opening, hands = 4, "opening[0::2], opening[1::2]"
    if tableau.printed:
        opening, hands = 3, "(PRINTED, opening[1]), opening[0::2]"
    or_tied = " or p == b" if tableau.two_card_tie_ends_coup else ""
    return _PUNTO_BANCO.format(opening=opening, hands=hands, or_tied=or_tied)


def _paytables(assumptions: Assumptions) -> tuple[str, str]:
    """Write the body of the function `paytables`. Also return its code alone, with no names."""
    game = assumptions.game
    python = Translator(game.hands, draws=game.draws, printed=bool(assumptions.tableau.printed))
    table, code = [], ""
    for key, bet in assumptions.bets.items():
        tests = [*(python(line.when.text) for line in bet.lines), "True"]
        nets = map(_net, assumptions.terms.nets(bet))
        rows = list(zip(tests, nets, bet.line_names, strict=True))
        if bet.offered:
            rows.insert(0, (python(f"not ({bet.offered.text})"), "None", "Not offered"))
        code += "".join(f" {test}" for test, _, _ in rows)
        in_one_line = f"        {_literal(key)}: [{', '.join(f'({t}, {n})' for t, n, _ in rows)}],"
        if len(in_one_line) <= _WIDTH:
            table.append(in_one_line)
        else:
            table.append(f"        {_literal(key)}: [")
            table += [
                f"            ({test}, {net}),  # {_literal(name)}" for test, net, name in rows
            ]
            table.append("        ],")
    guard = []
    if given := _given(assumptions):
        guard = [f"    if not ({python(given)}):  # only such coups count", "        return {}"]
        code += f" {python(given)}"
    facts = _facts_used(code, game)
    body = [_PAYTABLES_DOCSTRING, *facts, *guard, "    return {", *table, "    }"]
    return "\n".join(body), " ".join([code, *facts])


def _facts_used(code: str, game: Game) -> list[str]:
    return [
        f"    {name} = {how.format(*map(variable, game.hands))}"
        for name, how in _COUP_FACTS.items()
        if re.search(rf"(?<![.\w]){name}\b", code) and name not in game.hands
    ]


def _net(net: Fraction) -> str:
    """Write a net as an integer, or else as text that `Fraction` reads exactly."""
    return str(net) if net.denominator == 1 else f'"{in_full(net)}"'

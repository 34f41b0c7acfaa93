"""One actual coup: dealt from given cards, and settled."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import Any, Unpack

from exact_odds.bets.evaluation import values_on
from exact_odds.bets.facts import NEXT_CARDS, columns_of, turns_read
from exact_odds.bets.traversal import card_facts, table_detail
from exact_odds.catalog import BetSource, TableauSource, load_bet, load_tableau
from exact_odds.errors import DetailError, InputError, located
from exact_odds.game import coup as rules
from exact_odds.game.cards import Card, total_of
from exact_odds.game.shoe import DRAW_SIZE
from exact_odds.game.tableau import Tableau
from exact_odds.pricing.assumptions import TermsOptions, check_playable, read_terms
from exact_odds.reading.cards import Cards, read_cards
from exact_odds.wording import quoted


@dataclass(frozen=True)
class DealtCoup:
    """Both hands. `winner` is "player", "banker" or "tie"; `used` counts the cards taken."""

    player: tuple[Card, ...]
    banker: tuple[Card, ...]
    player_total: int
    banker_total: int
    winner: str
    used: int
    tableau: Tableau
    cards: tuple[Card, ...]  # in shoe order, with any that were given after those used

    def to_dict(self) -> dict[str, Any]:
        """The coup as a row of a log, which `audit` reads."""
        return {
            "player": list(map(str, self.player)),
            "banker": list(map(str, self.banker)),
            "player_total": self.player_total,
            "banker_total": self.banker_total,
            "winner": self.winner,
        }


def deal(cards: Cards, *, tableau: TableauSource = "standard") -> DealtCoup:
    """Play one coup from cards in shoe order. An iterator gives up only the cards that it takes.

    >>> coup = deal("Kh 2c 5d 4s 6h 3c")
    >>> [str(card) for card in coup.banker], coup.banker_total, coup.winner
    (['2c', '4s', '3c'], 9, 'banker')
    """
    drawing = load_tableau(tableau)
    lazy = isinstance(cards, Iterator)
    items = cards if isinstance(cards, Iterable) and not isinstance(cards, str) else [cards]
    supply = (card for item in items for card in read_cards([item]))
    taken: list[Card] = []

    def one_by_one() -> Iterator[Card]:
        for card in supply:
            taken.append(card)
            yield card
        raise InputError(f"the coup needs more than these {len(taken)} cards. Give up to six.")

    with located("cards"):
        player, banker = rules.deal(one_by_one(), drawing)
        unused = () if lazy else tuple(islice(supply, DRAW_SIZE - len(taken)))
    totals = total_of(player), total_of(banker)
    winner = rules.winner(*totals)
    return DealtCoup(player, banker, *totals, winner, len(taken), drawing, (*taken, *unused))


def settle(coup: DealtCoup, *, bet: BetSource, **options: Unpack[TermsOptions]) -> Fraction:
    """The bettor's net win on `stake`, 1 by default. A bet that is not offered nets 0.

    >>> settle(deal("Kh 2c 5d 4s 6h 3c"), bet="banker", stake=100)
    Fraction(95, 1)
    """
    if not isinstance(coup, DealtCoup):
        raise InputError(f"{quoted(coup)} is not a coup. Make one with deal().")
    if unknown := options.keys() - TermsOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    terms, chosen = read_terms(options), load_bet(bet)
    check_playable(chosen.name, chosen, coup.tableau, terms)
    if chosen.multipliers:
        raise InputError(
            f"{chosen.name} has random multipliers, and a coup does not say what was struck."
            " Use analyze() for its odds."
        )
    cards = dict(rules.placed(rules.Coup(coup.player, coup.banker)))
    cards |= zip(NEXT_CARDS, coup.cards, strict=False)
    if (last := max(turns_read(chosen.selector), default=0)) >= len(coup.cards):
        raise InputError(f"{chosen.name} reads card{last + 1}. Give deal() a list of six cards.")
    for fact in card_facts(chosen.selector):
        card = cards.get(fact.position)
        printed = fact.position == rules.FIRST and coup.tableau.printed
        if card and not printed and (lacking := card.detail.lacks(table_detail(fact.table))):
            raise DetailError(
                f"{chosen.name} needs {lacking}, which the {card.noun()} lacks."
                " Write cards like Kh."
            )
    ((line,),) = values_on([chosen.selector], columns_of(cards, coup.tableau), 1)
    return terms.net(chosen, line) * (terms.stake or 1)

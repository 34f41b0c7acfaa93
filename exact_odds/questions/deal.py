"""One coup, played from the cards that you give."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import islice
from typing import Any, Unpack

from exact_odds.bets.bet import Bet
from exact_odds.bets.evaluation import values_on
from exact_odds.bets.facts import NEXT_CARDS, columns_of, turns_read
from exact_odds.bets.settlement import Terms
from exact_odds.bets.traversal import card_facts, table_detail
from exact_odds.catalog import BetSource, TableauSource, load_bet, load_tableau
from exact_odds.document.assumed import assumed_data, assumed_facts, cards_text
from exact_odds.document.blocks import Block, Document, Fact, Table
from exact_odds.document.definitions import tableau_data
from exact_odds.document.figures import InFull, Style
from exact_odds.document.result import Result
from exact_odds.errors import DetailError, InputError, about, blaming
from exact_odds.game import coup as rules
from exact_odds.game.cards import Card, total_of
from exact_odds.game.shoe import DRAW_SIZE
from exact_odds.game.tableau import Tableau
from exact_odds.options import BETS, LIST, MONEY, TABLEAU, Option
from exact_odds.pricing.assumptions import (
    Assumptions,
    BetOptions,
    Bets,
    TermsOptions,
    assume,
    check_keywords,
    check_playable,
    read_terms,
)
from exact_odds.questions import Question
from exact_odds.reading.cards import Cards, read_cards
from exact_odds.wording import Phrase, named, quoted

TOPIC = "Check a game or a document"

_CARDS: Option[Any] = Option(
    "cards",
    "Cards",
    "CARDS",
    'In the order that they leave the shoe: "Kh 2c 5d 4s 6h 3c".',
    types=LIST,
    required=True,
    positional=True,
)


@dataclass(frozen=True)
class DealtCoup(Result):
    """Both hands. `winner` is "player", "banker" or "tie"; `used` counts the cards taken."""

    player: tuple[Card, ...]
    banker: tuple[Card, ...]
    player_total: int
    banker_total: int
    winner: str
    used: int
    tableau: Tableau
    cards: tuple[Card, ...]  # in shoe order, with any that were given after those used
    assumptions: Assumptions | None = None  # if it has bets
    nets: Mapping[str, Fraction] = field(default_factory=dict)

    def document(self, style: Style) -> Document:
        stated, data = assumed_without_a_shoe(self.tableau, self.assumptions)
        hands = [
            [hand.title(), cards_text(getattr(self, hand)), getattr(self, f"{hand}_total")]
            for hand in rules.HANDS
        ]
        result = "It is a tie" if self.winner == "tie" else f"{self.winner.title()} wins"
        blocks: list[Block] = [
            f"{result}. The coup takes {self.used} cards.",
            Table(("Hand", "Cards", "Total"), hands),
        ]
        if self.nets:
            blocks.append(
                Table(("Bet", "Net"), [[key, InFull(net)] for key, net in self.nets.items()])
            )
        record = self.as_text() | {f"nets.{key}": InFull(net) for key, net in self.nets.items()}
        return Document(
            {"assumptions": data, **self.as_data(), "nets": dict(self.nets)},
            stated,
            blocks,
            [record],
        )

    def as_text(self) -> dict[str, Any]:
        return self.as_data() | {
            "player": cards_text(self.player),
            "banker": cards_text(self.banker),
        }

    def as_data(self) -> dict[str, Any]:
        """The coup as a row of a log, which `audit` reads."""
        return {
            "player": list(map(str, self.player)),
            "banker": list(map(str, self.banker)),
            "player_total": self.player_total,
            "banker_total": self.banker_total,
            "winner": self.winner,
        }


def assumed_without_a_shoe(
    tableau: Tableau, assumptions: Assumptions | None
) -> tuple[list[Fact], dict[str, Any]]:
    """For a reader, and as data."""
    if assumptions is None:
        return [Fact("tableau", "Tableau", tableau.name)], {"tableau": tableau_data(tableau)}
    facts = [fact for fact in assumed_facts(assumptions) if fact.key != "shoe"]
    return facts, assumed_data(assumptions) | {"shoe": None}


def deal(
    cards: Cards,
    *,
    tableau: TableauSource = "standard",
    bets: Bets | None = None,
    **terms: Unpack[TermsOptions],
) -> DealtCoup:
    """Play one coup from cards in shoe order. An iterator gives up only the cards that it takes.

    With `bets`, the result has the net of each.

    >>> coup = deal("Kh 2c 5d 4s 6h 3c")
    >>> [str(card) for card in coup.banker], coup.banker_total, coup.winner
    (['2c', '4s', '3c'], 9, 'banker')
    """
    with blaming("tableau"):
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

    with about("cards"):
        player, banker = rules.deal(one_by_one(), drawing)
        unused = () if lazy else tuple(islice(supply, DRAW_SIZE - len(taken)))
    totals = total_of(player), total_of(banker)
    winner = rules.winner(*totals)
    coup = DealtCoup(player, banker, *totals, winner, len(taken), drawing, (*taken, *unused))
    if bets is not None:
        return with_nets(
            coup,
            assume(None, {"tableau": drawing, "bets": bets, **terms}, BetOptions, in_money=True),
        )
    if given := [keyword for keyword, value in terms.items() if value is not None]:
        raise InputError(Phrase("{} needs a bet to settle. Add {bets}.", named(given[0])))
    return coup


def with_nets(coup: DealtCoup, assumptions: Assumptions) -> DealtCoup:
    nets = {key: _net(coup, bet, assumptions.terms) for key, bet in assumptions.bets.items()}
    return replace(coup, assumptions=assumptions, nets=nets)


def settle(coup: DealtCoup, *, bet: BetSource, **options: Unpack[TermsOptions]) -> Fraction:
    """The bettor's net win on `stake`, 1 by default. A bet that is not offered nets 0.

    >>> settle(deal("Kh 2c 5d 4s 6h 3c"), bet="banker", stake=100)
    Fraction(95, 1)
    """
    if not isinstance(coup, DealtCoup):
        raise InputError(f"{quoted(coup)} is not a coup. Make one with deal().")
    check_keywords(options, TermsOptions)
    terms, chosen = read_terms(options), load_bet(bet)
    check_playable(chosen.name, chosen, coup.tableau, terms)
    return _net(coup, chosen, terms)


def _net(coup: DealtCoup, bet: Bet, terms: Terms) -> Fraction:
    return terms.net(bet, line_of(coup, bet)) * (terms.stake or 1)


def line_of(coup: DealtCoup, chosen: Bet) -> int:
    if chosen.multipliers:
        raise InputError(
            f"{chosen.name} has random multipliers, and a coup does not say what was struck."
            " Leave it out."
        )
    cards = dict(rules.placed(rules.Coup(coup.player, coup.banker)))
    cards |= zip(NEXT_CARDS, coup.cards, strict=False)
    if (last := max(turns_read(chosen.selector), default=0)) >= len(coup.cards):
        raise InputError(f"{chosen.name} reads card{last + 1}. Give all six cards.")
    for fact in card_facts(chosen.selector):
        card = cards.get(fact.position)
        printed = fact.position == rules.FIRST and coup.tableau.printed
        if card and not printed and (lacking := card.detail.lacks(table_detail(fact.table))):
            raise DetailError(
                f"{chosen.name} needs {lacking}, which the {card.noun()} lacks."
                " Write cards like Kh."
            )
    ((line,),) = values_on([chosen.selector], columns_of(cards, coup.tableau), 1)
    return line


QUESTION = Question(
    "deal",
    deal,
    [_CARDS, TABLEAU, *BETS, *MONEY],
    help="With a bet, it also gives the net.",
    examples=['"Kh 2c 5d 4s 6h Ac" --bet dragon-7 --stake 25'],
)

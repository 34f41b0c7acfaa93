"""Plays one coup from the cards that you give, and settles bets on it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

from exact_odds.bets.bet import Bet, Struck, multiple_of, multiplying_cards, why_not_struck
from exact_odds.bets.condition import vocabulary_of
from exact_odds.bets.expression import Columns, Expression, card_facts, table_detail, values_on
from exact_odds.bets.facts import NEXT_CARDS, columns_of, turns_read
from exact_odds.bets.settlement import Terms
from exact_odds.catalog import BetSource, load_bet
from exact_odds.document import Block, Document, Result, Table, table_of
from exact_odds.document.assumed import cards_text, document_on, rules_data, rules_fact
from exact_odds.document.figures import Figure, InFull, Style
from exact_odds.errors import DetailError, InputError, NoEffectWarning, about, warn
from exact_odds.game.cards import Card, Detail, total_of
from exact_odds.game.game import FIRST, PUNTO_BANCO, Coup, Game, Position, dealt, placed
from exact_odds.game.shoe import DRAW_SIZE
from exact_odds.game.tableau import Tableau
from exact_odds.options import Option, taking
from exact_odds.options.shared import BetOption, RuleOptions, TermOptions
from exact_odds.pricing.assumptions import (
    Assumptions,
    assume,
    check_playable,
    check_stake_for_chips,
    chosen_tableau,
    chosen_terms,
)
from exact_odds.pricing.paytables import repriced_for_money
from exact_odds.questions import Question
from exact_odds.reading.bets import read_struck
from exact_odds.reading.cards import Cards, read_cards
from exact_odds.reading.numbers import Number
from exact_odds.wording import Phrase, named, quoted


class SettlingOptions(TermOptions):
    struck: Option[str | Mapping[Any, Number], Struck | None] = Option(
        "Struck cards", "STRUCK", 'The cards with multipliers: "Kh=2 5c=8", or none.', read_struck
    )


class DealOptions(RuleOptions, BetOption, SettlingOptions):
    first = "cards"
    cards: Option[Cards, Cards] = Option(
        "Cards",
        "CARDS",
        'In the order that they leave the shoe: "Kh 2c 5d 4s 6h 3c".',
        required=True,
        positional=True,
    )


class SettleOptions(SettlingOptions):
    first = "coup"
    coup: Option[object, object] = Option(required=True)
    bet: Option[BetSource, BetSource] = Option(required=True)


@dataclass(frozen=True)
class DealtCoup(Result):
    """One coup as played. In another game, `player` is its first hand and `banker` its second.

    `winner` is a hand's name or "tie"; `used` counts the cards taken.
    """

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
    game: Game = PUNTO_BANCO
    struck: Struck | None = None  # None if nobody has said which cards have multipliers

    @property
    def hands(self) -> dict[str, tuple[Card, ...]]:
        return dict(zip(self.game.hands, (self.player, self.banker), strict=True))

    @cached_property
    def by_position(self) -> dict[Position, Card]:
        in_hands = dict(placed(Coup(self.player, self.banker)))
        return in_hands | dict(zip(NEXT_CARDS, self.cards, strict=False))

    @cached_property
    def columns(self) -> Columns[list[int]]:
        return columns_of(self.by_position, self.tableau)

    def document(self, style: Style) -> Document:
        has_totals = vocabulary_of(self.game).totals_count
        hands: list[dict[str, Figure]] = []
        for hand, cards in self.hands.items():
            total = total_of(cards) if has_totals else None
            hands.append({"Hand": hand.title(), "Cards": cards_text(cards), "Total": total})
        result = "It is a tie" if self.winner == "tie" else f"{self.winner.title()} wins"
        struck = "" if self.struck is None else f" Struck: {struck_text(self.struck)}."
        sentence = f"{result}. The coup takes {self.used} cards.{struck}"
        blocks: list[Block] = [sentence, table_of(hands)]
        if nets := {key: InFull(net) for key, net in self.nets.items()}:
            blocks.append(Table(("Bet", "Net"), list(nets.items())))
        data = self.as_data() | {"nets": dict(self.nets)}
        record = self.as_text() | {f"nets.{key}": net for key, net in nets.items()}
        if self.assumptions:
            return document_on(self.assumptions, data, blocks, [record], leave_out=["shoe"])
        data = {"assumptions": rules_data(self.game, self.tableau), **data}
        return Document(data, [rules_fact(self.game, self.tableau)], blocks, [record])

    def as_text(self) -> dict[str, Any]:
        return self.as_data() | {hand: cards_text(cards) for hand, cards in self.hands.items()}

    def as_data(self) -> dict[str, Any]:
        """Write the coup as a row of a log, in the form that `audit` reads."""
        return {
            **{hand: list(map(str, cards)) for hand, cards in self.hands.items()},
            **{f"{hand}_total": total_of(cards) for hand, cards in self.hands.items()},
            "winner": self.winner,
            **({} if self.struck is None else {"struck": struck_text(self.struck)}),
        }


@taking(DealOptions)
def deal(options: DealOptions) -> DealtCoup:
    """Play one coup from cards in shoe order. From an iterator, it takes only those it needs.

    With `bets`, the result has the net of each.

    >>> coup = deal("Kh 2c 5d 4s 6h 3c")
    >>> [str(card) for card in coup.banker], coup.banker_total, coup.winner
    (['2c', '4s', '3c'], 9, 'banker')
    """
    coup = coup_from(options.cards, options.game, chosen_tableau(options))
    coup = replace(coup, struck=options.struck)
    if options.bets is not None:
        assumptions = assume(options, in_money=True)
        _check_struck(options.struck, assumptions.bets.values())
        return with_nets(coup, assumptions)
    if given := [keyword for keyword in SettlingOptions.declared() if keyword in options]:
        raise InputError.phrased("{} needs a bet to settle. Add {bets}.", named(given[0]))
    return coup


def coup_from(cards: Cards, game: Game, tableau: Tableau) -> DealtCoup:
    lazy = isinstance(cards, Iterator)
    items = cards if isinstance(cards, Iterable) and not isinstance(cards, str) else [cards]
    supply = (card for item in items for card in read_cards([item]))
    taken: list[Card] = []

    def one_by_one() -> Iterator[Card]:
        for card in supply:
            taken.append(card)
            yield card
        raise InputError(
            f"the coup needs more than these {len(taken)} cards. Give up to {game.most_cards}."
        )

    with about("cards"):
        player, banker = dealt(one_by_one(), game, tableau)
        unused = () if lazy else tuple(islice(supply, DRAW_SIZE - len(taken)))
        totals, given = (total_of(player), total_of(banker)), (*taken, *unused)
        coup = DealtCoup(player, banker, *totals, "", len(taken), tableau, given, game=game)
        outcome = _value_on(coup, vocabulary_of(game).outcome, game.name)
    return replace(coup, winner=game.outcomes[outcome])


def with_nets(coup: DealtCoup, assumptions: Assumptions) -> DealtCoup:
    nets = {key: _net(coup, bet, assumptions.terms) for key, bet in assumptions.bets.items()}
    return replace(coup, assumptions=assumptions, nets=nets)


@taking(SettleOptions)
def settle(options: SettleOptions) -> Fraction:
    """Find the bettor's net win on `stake`, 1 by default. A bet that is not offered nets 0.

    >>> settle(deal("Kh 2c 5d 4s 6h 3c"), bet="banker", stake=100)
    Fraction(95, 1)
    """
    if not isinstance(coup := options.coup, DealtCoup):
        raise InputError(f"{quoted(coup)} is not a coup. Make one with deal().")
    check_stake_for_chips(options)
    terms, bet = chosen_terms(options, coup.game), load_bet(options.bet, game=coup.game)
    (chosen,) = repriced_for_money({bet.name: bet}, options).values()
    _check_struck(options.struck, [chosen])
    coup = coup if options.struck is None else replace(coup, struck=options.struck)
    check_playable(chosen.name, chosen, coup.tableau, terms, coup.game)
    return _net(coup, chosen, terms)


def struck_text(struck: Struck) -> str:
    return " ".join(f"{card}={times}" for card, times in struck.items()) or "none"


def _check_struck(struck: Struck | None, bets: Iterable[Bet]) -> None:
    multiplied = [bet for bet in bets if bet.multipliers]
    if struck is not None and not multiplied:
        warn(Phrase("{struck} has no effect: no bet here has multipliers."), NoEffectWarning)
    for bet in multiplied:
        if problem := why_not_struck(bet, struck or {}):
            warn(Phrase("{struck}: {} It is settled as given.", problem))


def _net(coup: DealtCoup, bet: Bet, terms: Terms) -> Fraction:
    if bet.multipliers and coup.struck is None:
        raise InputError.phrased(
            "{} has random multipliers, and a coup does not say what was struck. Add"
            " {struck:Kh=2 5c=8}, or {struck:none}.",
            bet.name,
        )
    multiple = multiple_of(cards_counted(coup, bet), coup.struck) if coup.struck else 1
    return terms.net(bet, line_of(coup, bet), multiple) * (terms.stake or 1)


def cards_counted(coup: DealtCoup, bet: Bet) -> list[int]:
    """Give what `multiplying_cards` is on this coup, for the line that the coup matches."""
    if not bet.multipliers or not 0 <= (line := line_of(coup, bet)) < len(bet.lines):
        return []
    cards = multiplying_cards(bet.lines[line], coup.tableau)
    return [_value_on(coup, card, bet.name) for card in cards]


def line_of(coup: DealtCoup, chosen: Bet) -> int:
    return _value_on(coup, chosen.selector, chosen.name)


def _value_on(coup: DealtCoup, expression: Expression, name: str) -> int:
    last, details = _cards_read(expression)
    if last >= len(coup.cards):
        raise InputError(f"{name} reads card{last + 1}. Give all six cards.")
    for position, needed in details:
        card = coup.by_position.get(position)
        printed = position == FIRST and coup.tableau.printed
        if card and not printed and (lacking := card.detail.lacks(needed)):
            raise DetailError(
                f"{name} needs {lacking}, which the {card.noun()} lacks. Write cards like Kh."
            )
    ((line,),) = values_on([expression], coup.columns, 1)
    return line


@lru_cache(maxsize=512)
def _cards_read(expression: Expression) -> tuple[int, list[tuple[Position, Detail]]]:
    """Find the last of card1 to card6 that an expression names, and what it needs of each card."""
    details = ((fact.position, table_detail(fact.table)) for fact in card_facts(expression))
    return max(turns_read(expression), default=0), list(dict.fromkeys(details))


QUESTION = Question(
    "deal",
    deal,
    help="With a bet, it also gives the net.",
    examples={
        "Who wins with these cards, and what is paid?": (
            '"Kh 2c 5d 4s 6h Ac" --bet dragon-7 --stake 25'
        )
    },
)

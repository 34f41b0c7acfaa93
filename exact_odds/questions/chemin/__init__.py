"""Chemin de fer, solved.

Both sides choose whether to draw, so it is a zero-sum game.
"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import Annotated, Any

from exact_odds.document import (
    Block,
    Document,
    Fact,
    Facts,
    Heading,
    Items,
    Result,
    Table,
    facts_of,
    figures_data,
)
from exact_odds.document.assumed import document_on
from exact_odds.document.figures import Figure, Numeral, Share, Style
from exact_odds.game.cards import VALUES
from exact_odds.options import OneOf, Option, taking
from exact_odds.options.shared import ShoeOptions
from exact_odds.pricing.assumptions import Assumptions, assume_coups
from exact_odds.questions import Question
from exact_odds.questions.chemin.model import Model, Situation, Strategy, equilibrium
from exact_odds.reading.numbers import text_of as text_of

_RULES = {
    "parlor": "parlor: Player chooses on 5, and Banker always",
    "modern": "modern: Player chooses on 5; Banker on 3 against a 9, and on 5 against a 4",
}
_SIGHTS = {
    "totals": "totals: each side acts on its total",
    "banker-cards": "banker-cards: Banker may act on the two cards",
    "both-cards": "both-cards: each side may act on its two cards",
}
_LEGEND = (
    "Banker draws (D), stands (-) or mixes (M), by Banker's hand (down) and the value of Player's"
    " third card (across). A star marks a difference from punto banco."
)


@dataclass(frozen=True)
class Decision:
    """A situation and the best chance of drawing in it. `against` is Player's third value."""

    total: int
    cards: tuple[int, int] | None
    against: int | None
    draws: Fraction
    punto_banco: bool  # whether the standard tableau draws here


@dataclass(frozen=True)
class Proof:
    """Player's expectation when each side's strategy meets the other's best reply."""

    lower: Annotated[Fraction, "Player gets at least", Share]
    upper: Annotated[Fraction, "Banker gives at most", Share]


@dataclass(frozen=True)
class Chemin(Result):
    """The solved game: Player's expectation at even money (`value`), and the best strategies."""

    assumptions: Assumptions
    rules: str
    sees: str
    value: Fraction
    player: tuple[Decision, ...]
    banker: tuple[Decision, ...]
    proof: Proof

    def document(self, style: Style) -> Document:
        on_five = [f"On {_hand(d)}, Player {_does(d, style)}." for d in self.player if d.total == 5]
        mixed = [
            f"On {_hand(d)} against {_faced(d)}, Banker {_does(d, style)}."
            for d in self.banker
            if 0 < d.draws < 1
        ]
        blocks: list[Block] = [
            f"With best play on both sides, Player's expectation at even money is"
            f" {style.text(Share(self.value))}.",
            Heading("Player"),
            "Player draws on 0 to 4, and stands on 6 and 7.",
            Items(on_five),
            Heading("Banker"),
            _LEGEND,
            _chart(self.banker),
            *([Items(mixed)] if mixed else []),
            Heading("Proof"),
            "Each strategy's guarantee against the best reply. They meet, so neither can be"
            " bettered.",
            Facts([(fact.label, Numeral(fact.value.value)) for fact in facts_of(self.proof)]),
        ]
        data = {
            "value": Share(self.value),
            "player": [_data(decision, banker=False) for decision in self.player],
            "banker": [_data(decision, banker=True) for decision in self.banker],
            "proof": figures_data(self.proof),
        }
        records: list[dict[str, Figure]] = [
            {"hand": hand, **_data(d, banker=True), "cards": _cards(d), "value": Share(self.value)}
            for hand, decisions in (("player", self.player), ("banker", self.banker))
            for d in decisions
        ]
        stated = [
            Fact("rules", "Rules", self.rules, _RULES[self.rules]),
            Fact("sees", "Sees", self.sees, _SIGHTS[self.sees]),
        ]
        return document_on(
            self.assumptions, data, blocks, records, leave_out=["tableau"], more=stated
        )


def _cards(decision: Decision) -> str:
    return "+".join(map(str, decision.cards or ()))


def _hand(decision: Decision) -> str:
    return f"{decision.total} ({_cards(decision)})" if decision.cards else str(decision.total)


def _faced(decision: Decision) -> str:
    return "a stand" if decision.against is None else f"a third card worth {decision.against}"


def _does(decision: Decision, style: Style) -> str:
    if 0 < decision.draws < 1:
        rounded = "" if style.exact else f" ({style.text(Share(decision.draws))})"
        return f"draws with chance {decision.draws}{rounded}"
    return "draws" if decision.draws else "stands"


def _mark(decision: Decision) -> str:
    letter = "M" if 0 < decision.draws < 1 else "D" if decision.draws else "-"
    return letter if decision.draws == decision.punto_banco else f"{letter}*"


def _chart(banker: tuple[Decision, ...]) -> Table:
    """Tabulate Banker's strategy: a row for each total, split where its hands play differently."""
    rows = []
    for total, of_total in groupby(banker, lambda decision: decision.total):
        alike: dict[tuple[str, ...], list[str]] = {}
        for cards, decisions in groupby(of_total, _cards):
            alike.setdefault(tuple(map(_mark, decisions)), []).append(cards)
        for marks, hands in alike.items():
            rows.append([f"{total} ({' '.join(hands)})" if len(alike) > 1 else str(total), *marks])
    return Table(("Banker", "Stood", *map(str, VALUES)), rows)


def _data(decision: Decision, *, banker: bool) -> dict[str, Any]:
    against = {"against": decision.against} if banker else {}
    return {"total": decision.total, "cards": decision.cards, **against, "draws": decision.draws}


class CheminOptions(ShoeOptions):
    rules: Option[str, str] = Option(
        "Rules",
        "parlor|modern",
        "Banker chooses always (the default), or in two cases.",
        OneOf([*_RULES], {"parlour": "parlor"}),
        default="parlor",
        confused_with=("--tableau", "--commission", "--bet"),
        hint="The game is solved at even money, and --rules says who may choose.",
    )
    sees: Option[str, str] = Option(
        "Sees",
        "WHAT",
        "totals (the default), banker-cards or both-cards.",
        OneOf([*_SIGHTS]),
        default="totals",
    )


@taking(CheminOptions)
def chemin(options: CheminOptions) -> Chemin:
    """The game's value and an optimal strategy for each side, with the proof that they are.

    `rules` is "parlor" or "modern"; `sees` is "totals", "banker-cards" or "both-cards".

    >>> chemin(decks="inf").value
    Fraction(-679568, 53094899)
    """
    assumptions = assume_coups(options)
    model = Model(assumptions.shoe, assumptions.tableau, options.rules, options.sees)
    player, banker = equilibrium(model.game)
    proof = Proof(model.game.against_best_banker(player), model.game.against_best_player(banker))
    if proof.lower != proof.upper:
        raise ArithmeticError("the strategies found are not optimal")
    strategies = _decisions(model.player_usually, player), _decisions(model.banker_usually, banker)
    return Chemin(assumptions, options.rules, options.sees, proof.lower, *strategies, proof)


def _decisions(usual: dict[Situation, bool], chosen: Strategy) -> tuple[Decision, ...]:
    """List a side's decisions: as chosen where it has a choice, and else as in punto banco."""
    chances = {at: chosen.get(at, Fraction(draws)) for at, draws in usual.items()}
    return tuple(Decision(*at, chance, usual[at]) for at, chance in chances.items())


QUESTION = Question(
    "chemin",
    chemin,
    help="It gives the game's value, both sides' best strategies, and the proof.",
    examples={
        "How is chemin de fer best played?": "--decks inf",
        "What if both hands' cards are seen?": "--decks 6 --sees both-cards",
    },
)

"""The solution of chemin de fer."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import Any

from exact_odds.document.assumed import document_on
from exact_odds.document.blocks import Block, Document, Fact, Facts, Heading, Items, Table
from exact_odds.document.figures import Figure, Numeral, Share, Style
from exact_odds.document.result import Result
from exact_odds.game.cards import VALUES
from exact_odds.pricing.assumptions import Assumptions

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
    """The chance of drawing. `against` is Player's third value, if Banker faces one."""

    total: int
    cards: tuple[int, int] | None
    against: int | None
    draws: Fraction
    punto_banco: bool  # whether the standard tableau draws here


@dataclass(frozen=True)
class Proof:
    """Player's expectation when each side's strategy meets the other's best reply."""

    lower: Fraction
    upper: Fraction


@dataclass(frozen=True)
class Chemin(Result):
    """`value` is Player's expectation, at even money."""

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
        proof = {name: Share(value) for name, value in vars(self.proof).items()}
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
            Facts(
                [
                    ("Player gets at least", Numeral(self.proof.lower)),
                    ("Banker gives at most", Numeral(self.proof.upper)),
                ]
            ),
        ]
        data = {
            "value": Share(self.value),
            "player": [_data(decision, banker=False) for decision in self.player],
            "banker": [_data(decision, banker=True) for decision in self.banker],
            "proof": proof,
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
    """A row for each total; or for each set of hands with that total that play alike."""
    rows = []
    for total, of_total in groupby(banker, lambda decision: decision.total):
        alike: dict[tuple[str, ...], list[str]] = {}
        for cards, own in groupby(of_total, _cards):
            alike.setdefault(tuple(map(_mark, own)), []).append(cards)
        for marks, hands in alike.items():
            rows.append([f"{total} ({' '.join(hands)})" if len(alike) > 1 else str(total), *marks])
    return Table(("Banker", "Stood", *map(str, VALUES)), rows)


def _data(decision: Decision, *, banker: bool) -> dict[str, Any]:
    against = {"against": decision.against} if banker else {}
    return {"total": decision.total, "cards": decision.cards, **against, "draws": decision.draws}

"""The solution of chemin de fer."""

from itertools import groupby
from typing import Any

from exact_odds.analysis.chemin import Chemin, Decision
from exact_odds.game.cards import VALUES
from exact_odds.output.document import Block, Document, Facts, Heading, Items, Table
from exact_odds.output.figures import Figure, Numeral, Share, Style
from exact_odds.output.views.assumed import document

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
    return letter + "*" * (decision.draws != decision.punto_banco)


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


def chemin_document(result: Chemin, style: Style) -> Document:
    on_five = [f"On {_hand(d)}, Player {_does(d, style)}." for d in result.player if d.total == 5]
    mixed = [
        f"On {_hand(d)} against {_faced(d)}, Banker {_does(d, style)}."
        for d in result.banker
        if 0 < d.draws < 1
    ]
    proof = {name: Share(value) for name, value in vars(result.proof).items()}
    blocks: list[Block] = [
        f"With best play on both sides, Player's expectation at even money is"
        f" {style.text(Share(result.value))}.",
        Heading("Player"),
        "Player draws on 0 to 4, and stands on 6 and 7.",
        Items(on_five),
        Heading("Banker"),
        _LEGEND,
        _chart(result.banker),
        *([Items(mixed)] if mixed else []),
        Heading("Proof"),
        "Each strategy's guarantee against the best reply. They meet, so neither can be bettered.",
        Facts(
            [
                ("Player gets at least", Numeral(result.proof.lower)),
                ("Banker gives at most", Numeral(result.proof.upper)),
            ]
        ),
    ]
    data = {
        "value": Share(result.value),
        "player": [_data(decision, banker=False) for decision in result.player],
        "banker": [_data(decision, banker=True) for decision in result.banker],
        "proof": proof,
    }
    records: list[dict[str, Figure]] = [
        {"hand": hand, **_data(d, banker=True), "cards": _cards(d), "value": Share(result.value)}
        for hand, decisions in (("player", result.player), ("banker", result.banker))
        for d in decisions
    ]
    stated = [
        ("Rules", _RULES[result.rules], result.rules),
        ("Sees", _SIGHTS[result.sees], result.sees),
    ]
    return document(result.assumptions, data, blocks, records, leave_out=["Tableau"], more=stated)

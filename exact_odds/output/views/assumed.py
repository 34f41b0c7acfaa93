"""The assumptions, as every result states them."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from exact_odds.assumptions import Assumptions
from exact_odds.bets.bet import (
    follows_tie_pays,
    has_envy,
    has_jackpot,
    pays_amounts,
    takes_commission,
)
from exact_odds.errors import listed
from exact_odds.game.cards import Card
from exact_odds.game.coup import HANDS
from exact_odds.output.definitions import bet_data, tableau_data
from exact_odds.output.document import Block, Document, Facts, key_for
from exact_odds.output.figures import Figure, Share, amount_text, in_full, percent_in_full

AFRESH = ("Dealing", "each coup afresh from this shoe", "afresh")


def document(
    assumptions: Assumptions,
    data: dict[str, Any],
    blocks: Sequence[Block],
    records: Iterable[dict[str, Figure]],
    *,
    leave_out: Sequence[str] = (),
    more: Sequence[tuple[str, str | None, Any]] = (),
) -> Document:
    """`leave_out` names assumptions that the result varies; `more` is label, text and datum.

    One with no text is stated in the JSON alone.
    """
    stated = [(label, text) for label, text in assumed_facts(assumptions) if label not in leave_out]
    recorded = assumed_data(assumptions) | {key_for(label): None for label in leave_out}
    recorded |= {key_for(label): datum for label, _, datum in more}
    facts = Facts([*stated, *((label, text) for label, text, _ in more if text is not None)])
    return Document({"assumptions": recorded, **data}, facts, blocks, records)


def removed_counts(assumptions: Assumptions) -> dict[str, int]:
    return {str(card): count for card, count in assumptions.removed.items()}


def cards_text(cards: Iterable[Card]) -> str:
    return " ".join(map(str, cards))


def labelled_text(numbers: Mapping[str, int]) -> str:
    return " ".join(f"{label}={number}" for label, number in numbers.items())


def assumed_facts(assumptions: Assumptions) -> list[tuple[str, str]]:
    shoe, terms, bets = assumptions.full_shoe, assumptions.terms, assumptions.bets.values()
    facts = [("Shoe", str(shoe))]
    if not shoe.decks and not shoe.infinite:
        facts = [("Shoe", f"{shoe}: {labelled_text(shoe.composition)}")]
    if assumptions.removed:
        removed = labelled_text(removed_counts(assumptions))
        facts.append(("Removed", f"{removed}, leaving {assumptions.shoe}"))
    facts.append(("Tableau", assumptions.tableau.name))
    if any(map(follows_tie_pays, bets)):
        facts.append(("Tie pays", f"{in_full(terms.tie_pays)} to 1"))
    if any(map(takes_commission, bets)):
        facts.append(("Commission", percent_in_full(terms.commission)))
    if terms.jackpot is not None and any(map(has_jackpot, bets)):
        facts.append(("Jackpot", amount_text(terms.jackpot)))
    if any(map(has_envy, bets)):
        facts.append(("Seats", str(terms.seats)))
    way = "to the nearest" if terms.rounding == "nearest" else f"{terms.rounding} to a"
    rounding = f"; wins are rounded {way} multiple of {in_full(terms.chip)}" if terms.chip else ""
    if terms.stake or (any(map(pays_amounts, bets)) and not assumptions.wagers):
        facts.append(("Stake", in_full(terms.stake or Fraction(1)) + rounding))
    if wagers := [f"{amount_text(amount)} on {key}" for key, amount in assumptions.wagers.items()]:
        facts.append(("Wagers", listed(wagers) + rounding))
    if assumptions.given:
        facts.append(("Given", assumptions.given.text))
    for hand, cards in zip(HANDS, assumptions.start, strict=True):
        if cards:
            facts.append((f"{hand.title()} starts", cards_text(cards)))
    return facts


def assumed_data(assumptions: Assumptions) -> dict[str, Any]:
    shoe, terms = assumptions.shoe, assumptions.terms
    data = {
        "shoe": {
            "decks": "inf" if shoe.infinite else assumptions.full_shoe.decks,
            "removed": removed_counts(assumptions),
            "cards": shoe.size,
            "counts": None if shoe.infinite else shoe.composition,
        },
        "tableau": tableau_data(assumptions.tableau),
        "given": assumptions.given.text if assumptions.given else None,
        "player": [str(card) for card in assumptions.start.player],
        "banker": [str(card) for card in assumptions.start.banker],
    }
    if not assumptions.bets:
        return data
    return data | {
        "tie_pays": terms.tie_pays,
        "commission": Share(terms.commission),
        "stake": terms.stake,
        "chip": terms.chip,
        "rounding": terms.rounding if terms.chip else None,
        "jackpot": terms.jackpot,
        "seats": terms.seats,
        **({"wagers": assumptions.wagers} if assumptions.wagers else {}),
        "bets": {key: bet_data(bet) for key, bet in assumptions.bets.items()},
    }

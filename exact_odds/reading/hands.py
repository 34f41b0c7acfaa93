"""The cards already on the table in this coup."""

from collections import Counter
from itertools import compress

from exact_odds.errors import InputError, about, located
from exact_odds.game.cards import VALUES, Card, total_of
from exact_odds.game.coup import HANDS, Coup
from exact_odds.game.shoe import Shoe, remaining
from exact_odds.game.tableau import Tableau, choices_by_totals
from exact_odds.reading.cards import Cards, read_cards
from exact_odds.wording import listed_phrases, named


def read_start(player: Cards | None, banker: Cards | None, shoe: Shoe, tableau: Tableau) -> Coup:
    """The start of each hand, in no more detail than the shoe has."""
    hands = []
    for hand, written in zip(HANDS, (player, banker), strict=True):
        with about(hand):
            cards = () if written is None else read_cards(written)
            if written is not None and not 1 <= len(cards) <= 3:
                raise InputError(f"a hand starts with one to three cards, not {len(cards)}.")
            if hand == "player" and cards and tableau.printed not in (None, cards[0]):
                raise InputError(
                    f"Player's first card is the printed {tableau.printed}, which has no suit."
                    f" Start with it, as in '{tableau.printed} 5'."
                )
        hands.append(tuple(map(shoe.detail.blur, cards)))
    start = Coup(*hands)
    if (cards := start.player[bool(tableau.printed) :] + start.banker) and not shoe.infinite:
        with located(listed_phrases([named(hand) for hand in compress(HANDS, start)])):
            remaining(shoe, Counter(cards), verb="deal")
    for hand, cards in zip(HANDS, start, strict=True):
        if cards[2:] and (reason := _why_no_third(hand, start, tableau)):
            raise InputError(
                f"the tableau could not have dealt a third card: {reason}."
                " Check the cards and their order."
            ).at(named(hand))
    return start


def _possible_totals(cards: tuple[Card, ...]) -> list[int]:
    return [total_of(cards[:2])] if cards[1:] else list(VALUES)


def _why_no_third(hand: str, start: Coup, tableau: Tableau) -> str | None:
    players, bankers = map(_possible_totals, start)
    for name, totals in (("Player", players), ("Banker", bankers)):
        if not totals[1:] and totals[0] in tableau.naturals:
            return f"{name}'s natural {totals[0]} ends the coup"
    openings = [(p, b) for p in players for b in bankers if not tableau.ends_coup(p, b)]
    if not openings:
        return "equal two-card totals end the coup"
    if hand == "player":
        draws = any(tableau.player_draws(*opening) for opening in openings)
        return None if draws else f"Player stands on {players[0]}"
    known = start.player[2].value if start.player[2:] else None
    by_totals = choices_by_totals(tableau)
    choices = [choice for opening in openings for choice in by_totals[opening]]
    if any(draws and known in (None, third) for third, draws in choices):
        return None
    if known is not None:
        return f"Banker stands on {bankers[0]} against a third card worth {known}"
    stood = all(third is None for third, _ in choices)
    return f"Banker stands on {bankers[0]}" + (" when Player stands" if stood else "")

"""Follows a shoe card by card: whose card is next, who won, and the boards that show it."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from exact_odds.bets.vocabulary import ORDINALS
from exact_odds.game.cards import Card, total_of
from exact_odds.game.coup import HANDS, OUTCOMES, Coup, Position, dealing_order, winner
from exact_odds.game.game import Game, dealt
from exact_odds.game.shoe import DRAW_SIZE
from exact_odds.game.tableau import Tableau
from exact_odds.questions.deal import deal

BOARD_ROWS = 6


class Dealing(NamedTuple):
    ends: list[int]  # how many cards were out after each finished coup
    winners: list[int]  # places in the game's outcomes
    shown: Coup  # the coup in play, or else the last one
    in_play: bool
    next_up: Position  # in punto banco's hands, which stand for any game's first and second


def follow(cards: Sequence[Card], game: Game, tableau: Tableau) -> Dealing:
    ends: list[int] = []
    shown, start, winners = Coup((), ()), 0, []
    while True:
        own = cards[start : start + DRAW_SIZE]
        # Who takes the next card never hangs on that card, so any will do for those to come.
        whole = dealt(iter([*own, *[Card("A")] * DRAW_SIZE]), game, tableau)
        order = [Position(hand, at) for at in range(game.cards or 0) for hand in HANDS]
        order = order or dealing_order(tableau, len(whole.player) > 2, len(whole.banker) > 2)
        if len(own) < len(order):
            break
        won = winner(*map(total_of, whole)) if game.draws else deal(own, game=game).winner
        shown, start = whole, start + len(order)
        ends.append(start)
        winners.append(game.outcomes.index(won))
    if own or not ends:
        to_come = Counter(position.hand for position in order[len(own) :])
        shown = Coup(*(c[: len(c) - to_come[hand]] for hand, c in zip(HANDS, whole, strict=True)))
    return Dealing(ends, winners, shown, bool(own), order[len(own)])


def next_in_words(dealing: Dealing, game: Game) -> str:
    hand, place = dealing.next_up
    which = "" if game.cards == 1 else f"{ORDINALS[place]} "
    return f"{game.hands[HANDS.index(hand)].title()}'s {which}card"


def commentary(dealing: Dealing, game: Game) -> str:
    player, banker = dealing.shown
    totals, coups = (total_of(player), total_of(banker)), len(dealing.ends)
    if coups and not dealing.in_play:
        if (won := game.outcomes[dealing.winners[-1]]) == "tie":
            return (
                f"Coup {coups} is a tie on {totals[0]}."
                if game.draws
                else f"Coup {coups} is a tie."
            )
        score = f", {max(totals)} over {min(totals)}" if game.draws else ""
        return f"{won.title()} wins coup {coups}{score}."
    if len(banker) < 2 or not game.draws:
        return f"Coup {coups + 1}."
    if dealing.next_up.hand == "player":
        return f"Player draws on {totals[0]}."
    stood = "" if player[2:] else f"Player stands on {totals[0]}. "
    return f"{stood}Banker draws on {totals[1]}."


def bead_plate(winners: Sequence[int]) -> list[dict[str, Any]]:
    """Every coup, down each column in turn."""
    return [
        {"column": at // BOARD_ROWS, "row": at % BOARD_ROWS, "winner": won, "ties": 0}
        for at, won in enumerate(winners)
    ]


def big_road(winners: Sequence[int]) -> list[dict[str, Any]]:
    """A column for each run. One that is blocked turns right, and keeps to its row.

    A tie marks the decision before it, or else the first.
    """
    cells: dict[tuple[int, int], dict[str, Any]] = {}
    last, early_ties, start = None, 0, -1
    for won in winners:
        if won == OUTCOMES.index("tie"):
            if last:
                last["ties"] += 1
            else:
                early_ties += 1
            continue
        if not last or last["winner"] != won:
            start += 1
            while (start, 0) in cells:
                start += 1
            column, row = start, 0
        else:
            column, row = last["column"], last["row"]
            goes_down = column == start and row + 1 < BOARD_ROWS and (column, row + 1) not in cells
            column, row = (column, row + 1) if goes_down else (column + 1, row)
        ties = 0 if last else early_ties
        last = cells[column, row] = {"column": column, "row": row, "winner": won, "ties": ties}
    return list(cells.values())

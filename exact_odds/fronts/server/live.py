"""Follows a shoe card by card: whose card is next, and what every bet is worth now."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from exact_odds.bets.bet import Bet, detail_needed, has_jackpot
from exact_odds.catalog import bet_names, catalog_tableau, load_bet
from exact_odds.document.assumed import assumed_facts, cards_text, labelled_text
from exact_odds.document.figures import Chance, Fine
from exact_odds.errors import InputError, LimitError, about
from exact_odds.fronts.server.calls import Request, checked
from exact_odds.fronts.server.screens import CARDS_DEALT, STYLE, Screen, ask, citation, tiles
from exact_odds.game.cards import BY_RANK, Card, total_of
from exact_odds.game.coup import HANDS, Coup, deal, dealing_order, winner
from exact_odds.game.game import label_of
from exact_odds.game.shoe import DRAW_SIZE, Shoe, count_of, without
from exact_odds.game.tableau import Tableau
from exact_odds.options import (
    COMMISSION,
    DECKS,
    JACKPOT,
    REMOVE,
    SHOE,
    TABLEAU,
    TIE_PAYS,
    OptionList,
)
from exact_odds.pricing.assumptions import chosen_shoe
from exact_odds.questions.edges.result import Analysis, bet_pays
from exact_odds.reading.cards import read_removed
from exact_odds.wording import Phrase

MAX_CARDS = 2_000
MAX_CHARTED = 4
_OPTIONS: OptionList = [CARDS_DEALT, DECKS, SHOE, REMOVE, TABLEAU, TIE_PAYS, COMMISSION, JACKPOT]
_ORDINALS = ("first", "second", "third")


class Dealing(NamedTuple):
    ends: list[int]  # how many cards were out after each finished coup
    shown: Coup  # the coup in play, or else the last one
    in_play: bool
    next_up: str


def follow(cards: Sequence[Card], tableau: Tableau) -> Dealing:
    ends: list[int] = []
    shown, start = Coup((), ()), 0
    while True:
        own = cards[start : start + DRAW_SIZE]
        # Who takes the next card never hangs on that card, so any will do for those to come.
        whole = deal(iter([*own, *[Card("A")] * DRAW_SIZE]), tableau)
        order = dealing_order(tableau, len(whole.player) > 2, len(whole.banker) > 2)
        if len(own) < len(order):
            break
        shown, start = whole, start + len(order)
        ends.append(start)
    if own or not ends:
        to_come = Counter(position.hand for position in order[len(own) :])
        shown = Coup(*(c[: len(c) - to_come[hand]] for hand, c in zip(HANDS, whole, strict=True)))
    hand, place = order[len(own)]
    return Dealing(ends, shown, bool(own), f"{hand.title()}'s {_ORDINALS[place]} card")


def _commentary(dealing: Dealing) -> str:
    player, banker = dealing.shown
    totals = total_of(player), total_of(banker)
    if dealing.ends and not dealing.in_play:
        if (won := winner(*totals)) == "tie":
            return f"Coup {len(dealing.ends)} is a tie on {totals[0]}."
        return f"{won.title()} wins coup {len(dealing.ends)}, {max(totals)} over {min(totals)}."
    if len(banker) < 2:
        return f"Coup {len(dealing.ends) + 1}."
    if dealing.next_up.startswith("Player"):
        return f"Player draws on {totals[0]}."
    stood = "" if player[2:] else f"Player stands on {totals[0]}. "
    return f"{stood}Banker draws on {totals[1]}."


class _Shoe:
    """A request's shoe and cards. What is left of the request goes to the library as it is."""

    def __init__(self, request: Request) -> None:
        values = checked(
            _OPTIONS, request
        )  # and no other, such as a condition, which could be costly
        self.cards = CARDS_DEALT.read(request.pop("cards", ""))
        if len(self.cards) > MAX_CARDS:
            raise LimitError(Phrase("{cards}: the limit is {:,}. Start a new shoe.", MAX_CARDS))
        self.tableau = catalog_tableau(str(request.get("tableau", "standard")))
        self.full = chosen_shoe(values.get("shoe"), values)
        with about("remove"):
            self.burned = Counter(read_removed(request.get("remove", ())))
            if self.burned:
                without(self.full, self.burned)  # so that burning too many is this field's error
        self.dealing, self.request = follow(self.cards, self.tableau), request

    def after(self, dealt: int) -> tuple[Shoe, Request]:
        """The shoe once so many cards are out, and the options that say so."""
        out = self.burned + Counter(() if self.full.infinite else self.cards[:dealt])
        removed = labelled_text({str(card): count for card, count in out.items()})
        with about("cards"):
            left = without(self.full, out) if out else self.full
        return left, self.request | {"remove": removed or None}


def _why_not(bet: Bet, shoe: Shoe, request: Request) -> str | None:
    if lacking := shoe.detail.lacks(detail_needed(bet)):
        return f"needs {lacking}"
    return "needs a jackpot" if has_jackpot(bet) and request.get("jackpot") is None else None


def split(request: Request) -> Screen:
    """Cards as they were typed or pasted, one by one."""
    return {"cards": list(map(str, CARDS_DEALT.read(request["cards"])))}


def table(request: Request) -> Screen:
    state = _Shoe(request)
    dealing = state.dealing
    finished = dealing.ends[-1] if dealing.ends else 0
    shoe, options = state.after(finished)
    if dealing.in_play:
        options |= {h: cards_text(c) for h, c in zip(HANDS, dealing.shown, strict=True) if c}
    bets = {key: load_bet(key) for key in bet_names(all=True)}
    bets = {key: bet for key, bet in bets.items() if bet.tableau in (None, state.tableau.name)}
    reasons = {key: _why_not(bet, shoe, request) for key, bet in bets.items()}
    priced = [key for key in bets if not reasons[key]]
    analysis: Analysis = ask("edges", options | {"bets": priced})
    chosen = ["all", *(key for key in priced if key not in bet_names())]
    return {
        "hands": [
            {"cards": list(map(str, cards)), "total": total_of(cards) if cards else None}
            for cards in dealing.shown
        ],
        "commentary": _commentary(dealing),
        "next": dealing.next_up,
        "in_play": dealing.in_play,
        "finished": cards_text(state.cards[:finished]),
        "outcomes": tiles(
            (label_of(k), Chance(o.probability)) for k, o in analysis.outcomes.items()
        ),
        "bets": _rows(analysis),
        "unpriced": [[bets[key].name, reason] for key, reason in reasons.items() if reason],
        "counts": _counts(state),
        "options": options,
        **citation(assumed_facts(analysis.assumptions), "edges", options | {"bets": chosen}),
    }


def _rows(analysis: Analysis) -> list[Screen]:
    return [
        {
            "key": key,
            "name": analysis.assumptions.bets[key].name,
            "pays": bet_pays(key, analysis),
            "wins": STYLE.text(Chance(odds.hit_frequency)),
            "edge": STYLE.text(Fine(odds.house_edge)),
            "favors": odds.house_edge < 0,
        }
        for key, odds in sorted(analysis.bets.items(), key=lambda item: item[1].house_edge)
    ]


def _counts(state: _Shoe) -> list[Screen]:
    """By rank: the shoe as it started, and what is still in it."""
    if state.full.infinite:
        return []
    out = Counter(card.rank for card in state.cards)
    for card, count in state.burned.items():
        out[card.rank] += count
    found = []
    for label, kind in BY_RANK.labels().items() if state.full.detail.ranks else ():
        start = count_of(state.full, kind)
        found.append({"rank": label, "start": start, "left": start - out[kind.rank]})
    return found


def trend(request: Request) -> Screen:
    """The edge of each of a few bets before every coup so far."""
    keys = request.pop("bets")
    if len(keys) > MAX_CHARTED:
        raise LimitError(f"a chart shows up to {MAX_CHARTED} bets. Choose fewer.")
    state, bets = _Shoe(request), {key: load_bet(key) for key in keys}
    edges: dict[str, list[tuple[float, str] | None]] = {key: [] for key in bets}
    for dealt in [0, *state.dealing.ends]:
        try:
            shoe, options = state.after(dealt)
        except InputError:  # too few cards are left for another coup
            break
        fit = [
            key
            for key, bet in bets.items()
            if not _why_not(bet, shoe, request) and bet.tableau in (None, state.tableau.name)
        ]
        odds = ask("edges", options | {"bets": fit}).bets if fit else {}
        for key, own in edges.items():
            edge = odds[key].house_edge if key in odds else None
            own.append(None if edge is None else (float(edge), STYLE.text(Fine(edge))))
    return {"series": [{"name": bets[key].name, "points": own} for key, own in edges.items()]}

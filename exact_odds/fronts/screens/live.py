"""Live odds: what every bet is worth now, and was before each coup."""

import warnings
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import filterfalse, takewhile

from exact_odds.bets.bet import Bet, detail_needed, has_jackpot, options_needed
from exact_odds.bets.condition import vocabulary_of
from exact_odds.bets.traversal import detail_read
from exact_odds.catalog import bet_names, catalog_tableau, game_names, load_bet
from exact_odds.document.assumed import assumed_facts, cards_text, labelled_text
from exact_odds.document.figures import Chance, Fine
from exact_odds.errors import InputError, LimitError, about
from exact_odds.fronts.calls import Request, checked
from exact_odds.fronts.screens.following import (
    bead_plate,
    big_road,
    commentary,
    follow,
    next_in_words,
)
from exact_odds.fronts.screens.showing import CARDS_DEALT, STYLE, Screen, ask, citation, tiles
from exact_odds.game.cards import ANY_TEN, BY_VALUE, DECK, FACES, Card, Detail, total_of
from exact_odds.game.coup import HANDS
from exact_odds.game.game import label_of
from exact_odds.game.shoe import DRAW_SIZE, Shoe, count_of, remaining, without
from exact_odds.options import (
    COMMISSION,
    DECKS,
    GAME_NAME,
    JACKPOT,
    REMOVE,
    SHOE,
    TABLEAU,
    TEXT,
    TIE_PAYS,
    OptionList,
    one_of,
)
from exact_odds.pricing.assumptions import chosen_game, chosen_shoe
from exact_odds.questions.edges.result import Analysis, bet_pays
from exact_odds.reading.cards import read_removed
from exact_odds.wording import counted

MAX_CARDS = 2_000
MAX_CHARTED = 4
_ANY_TEN_NOTE = (
    "A card entered as 0 could be a ten, a jack, a queen or a king, so the ranks that are left are"
    " not known. For bets on ranks, enter T, J, Q and K."
)
_GAME = GAME_NAME.but(types=TEXT, sent=one_of(game_names()))
_OPTIONS: OptionList = [
    CARDS_DEALT,
    _GAME,
    DECKS,
    SHOE,
    REMOVE,
    TABLEAU,
    TIE_PAYS,
    COMMISSION,
    JACKPOT,
]


class _Shoe:
    """A request's shoe and cards. What is left of the request goes to the library as it is."""

    def __init__(self, request: Request) -> None:
        tens_are_exact = request.pop("tens", None) == "exact"
        # No other options, such as a condition or a game's file, which could be costly.
        values = checked(_OPTIONS, request)
        self.cards = CARDS_DEALT.read(request.pop("cards", ""))
        if len(self.cards) > MAX_CARDS:
            raise LimitError.phrased("{cards}: the limit is {:,}. Start a new shoe.", MAX_CARDS)
        self.game = chosen_game(values)
        self.tableau = catalog_tableau(str(request.get("tableau", "standard")))
        self.full = chosen_shoe(values.get("shoe"), values)
        with about("remove"):
            self.burned = Counter(read_removed(request.get("remove", ())))
            if self.burned:
                without(self.full, self.burned)  # so that burning too many is this field's error
        self.checked = len(self.cards)
        if detail_read(vocabulary_of(self.game).outcome).ranks:
            self._change_rank(ANY_TEN, "10")
        elif not tens_are_exact and self._has_too_many_tens():
            self._change_rank("10", ANY_TEN)
        self.refused = self._stop_at_a_card_too_many()
        with about("cards"):
            self.dealing = follow(self.cards, self.game, self.tableau)
        self.request = request

    def _change_rank(self, old: str, new: str) -> None:
        self.cards = tuple(Card(new, c.suit) if c.rank == old else c for c in self.cards)

    def _has_too_many_tens(self) -> bool:
        """More than the shoe has, before any face, were typed for any ten-value card."""
        before_a_face = takewhile(lambda card: card.rank not in FACES, self.cards)
        return not self._holds([card for card in before_a_face if card == Card("10")])

    def _holds(self, cards: Sequence[Card]) -> bool:
        try:
            if not self.full.infinite:
                remaining(self.full, self.burned + Counter(cards), "deal")
        except InputError:
            return False
        return True

    def _stop_at_a_card_too_many(self) -> Screen | None:
        """Leave out the first card that the shoe cannot give, and all after it. Say which."""
        if self._holds(entered := self.cards):
            return None
        at = bisect_left(range(len(entered)), True, key=lambda n: not self._holds(entered[: n + 1]))
        self.cards, card, rank = entered[:at], entered[at], Card(entered[at].rank)
        lacks_rank = not self._holds([*self.cards, rank])
        message = f"No {(rank if lacks_rank else card).noun()} is left in the shoe"
        return {"message": message, "place": at, "lacks_rank": lacks_rank}

    def left(self, dealt: int) -> int:
        return sum(self.full.counts) - self.burned.total() - dealt

    def is_finished(self, dealt: int) -> bool:
        return not self.full.infinite and self.left(dealt) < DRAW_SIZE

    def after(self, dealt: int) -> tuple[Shoe, Request]:
        """The shoe once so many cards are out, and the options that say so."""
        out = self.burned + Counter(() if self.full.infinite else self.cards[:dealt])
        removed = labelled_text({str(card): count for card, count in out.items()})
        return without(self.full, out) if out else self.full, self.request | {
            "remove": removed or None
        }

    def bets(self, keys: Iterable[str]) -> dict[str, Bet]:
        bets = {key: load_bet(key, game=self.game) for key in keys}
        return {key: bet for key, bet in bets.items() if bet.tableau in (None, self.tableau.name)}


def _why_not(bet: Bet, shoe: Shoe, request: Request) -> str | None:
    if lacking := shoe.detail.lacks(detail_needed(bet)):
        return f"needs {lacking}"
    return "needs a jackpot" if has_jackpot(bet) and request.get("jackpot") is None else None


def split(request: Request) -> Screen:
    """Cards as they were typed or pasted, one by one."""
    return {"cards": list(map(str, CARDS_DEALT.read(request["cards"])))}


def table(request: Request) -> Screen:
    """With `main_only`, just the bets on the outcome, which are ready soonest."""
    main_only = request.pop("main_only", False)
    state = _Shoe(request)
    dealing, game = state.dealing, state.game
    finished = dealing.ends[-1] if dealing.ends else 0
    hands = [
        {
            "name": hand.title(),
            "places": game.cards or 3,
            "cards": list(map(str, cards)),
            "total": total_of(cards) if cards and game.cards != 1 else None,
        }
        for hand, cards in zip(game.hands, dealing.shown, strict=True)
    ]
    shown = {
        "hands": hands,
        "commentary": commentary(dealing, game),
        "next": next_in_words(dealing, game),
        "in_play": dealing.in_play,
        "finished": cards_text(state.cards[:finished]),
        "refused": state.refused,
        "checked": state.checked,
        "why_unpriced": _ANY_TEN_NOTE if _has_lost_ranks(state) else "",
        "boards": {
            "Bead plate": bead_plate(dealing.winners),
            "Big Road": big_road(dealing.winners),
        },
        "counts": _counts(state),
        "left": None if state.full.infinite else counted(state.left(len(state.cards)), "card"),
    }
    if state.is_finished(finished):
        return shown | {"is_over": True, "outcomes": [], "bets": [], "unpriced": []}
    return shown | _priced(state, finished, main_only)


def _showing(state: _Shoe, finished: int, shoe: Shoe) -> Request:
    """The options that say what is on the table."""
    if state.game.draws:
        return {h: cards_text(c) for h, c in zip(HANDS, state.dealing.shown, strict=True) if c}
    facts = []
    for turn, card in enumerate(map(shoe.detail.blur, state.cards[finished:]), 1):
        facts.append(
            f"card{turn}.value == 0"
            if card.rank == ANY_TEN
            else f"card{turn}.rank == '{card.rank}'"
        )
        facts += [f"card{turn}.suit == '{card.suit}'"] if card.suit else []
    return {"given": " and ".join(facts)}


def _priced(state: _Shoe, finished: int, main_only: bool) -> Screen:
    shoe, options = state.after(finished)
    if state.dealing.in_play:
        options |= _showing(state, finished, shoe)
    bets = state.bets(state.game.outcomes if main_only else bet_names(all=True, game=state.game))
    reasons = {key: _why_not(bet, shoe, options) for key, bet in bets.items()}
    priced = [key for key in bets if not reasons[key]]
    with warnings.catch_warnings(action="ignore"):  # they are for a bet's author
        analysis: Analysis = ask("edges", options | {"bets": priced})
    chosen = priced if main_only else ["all", *(key for key in priced if options_needed(bets[key]))]
    return {
        "outcomes": tiles(
            (label_of(k), Chance(o.probability)) for k, o in analysis.outcomes.items()
        ),
        "bets": _rows(analysis),
        "unpriced": [[bets[key].name, reason] for key, reason in reasons.items() if reason],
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
            "is_decided": len(odds.payoff.weights) == 1,
        }
        for key, odds in sorted(analysis.bets.items(), key=lambda item: item[1].house_edge)
    ]


def _has_lost_ranks(state: _Shoe) -> bool:
    return not state.full.infinite and any(c.rank == ANY_TEN for c in (*state.cards, *state.burned))


def _counts(state: _Shoe) -> list[Screen]:
    """By rank: the shoe as it started, and what is still in it.

    Where some ten-value cards have no known rank, they all share one count.
    """
    if state.full.infinite:
        return []
    out, ranks = state.burned + Counter(state.cards), Detail(ranks=state.full.detail.ranks)
    starts = {kind: count_of(state.full, kind) for kind in dict.fromkeys(map(ranks.blur, DECK))}
    shown = BY_VALUE if _has_lost_ranks(state) else ranks
    found = []
    for kind in dict.fromkeys(map(shown.blur, DECK)):
        parts = {str(part): start for part, start in starts.items() if kind.covers(part)}
        gone = sum(count for card, count in out.items() if kind.covers(card))
        found.append(
            {
                "rank": kind.rank,
                "label": "10 to K" if kind.rank == ANY_TEN else kind.rank,
                "start": sum(parts.values()),
                "left": sum(parts.values()) - gone,
                "typed": labelled_text(parts),
            }
        )
    return found


def trend(request: Request) -> Screen:
    """The edge of each of a few bets before every coup so far."""
    keys = request.pop("bets")
    if len(keys) > MAX_CHARTED:
        raise LimitError(f"a chart shows up to {MAX_CHARTED} bets. Choose fewer.")
    state = _Shoe(request)
    bets = state.bets(keys)
    edges: dict[str, list[tuple[float, str] | None]] = {key: [] for key in bets}
    for dealt in filterfalse(state.is_finished, [0, *state.dealing.ends]):
        shoe, options = state.after(dealt)
        fit = [key for key, bet in bets.items() if not _why_not(bet, shoe, request)]
        with warnings.catch_warnings(action="ignore"):
            odds = ask("edges", options | {"bets": fit}).bets if fit else {}
        for key, own in edges.items():
            edge = odds[key].house_edge if key in odds else None
            own.append(None if edge is None else (float(edge), STYLE.text(Fine(edge))))
    return {"series": [{"name": bets[key].name, "points": own} for key, own in edges.items()]}

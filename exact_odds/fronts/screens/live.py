"""Makes the screens of "Live odds": follows a shoe card by card, and prices the bets."""

import warnings
from bisect import bisect_left
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from itertools import filterfalse, takewhile
from typing import Any, NamedTuple

from exact_odds.bets.bet import Bet
from exact_odds.bets.condition import vocabulary_of
from exact_odds.bets.expression import detail_read
from exact_odds.bets.facts import ORDINALS
from exact_odds.catalog import bet_names, catalog_tableau, game_names, load_bet
from exact_odds.document import Tiles
from exact_odds.document.analysis import Analysis, bet_pays
from exact_odds.document.assumed import assumed_facts, cards_text, labelled_text
from exact_odds.document.figures import Chance, Fine
from exact_odds.errors import InputError, LimitError, about
from exact_odds.fronts.calls import Request, checked
from exact_odds.fronts.screens import STYLE, DealtOption, Screen, ask, block_of, citation
from exact_odds.game.cards import ANY_TEN, BY_VALUE, DECK, FACES, Card, Detail, total_of
from exact_odds.game.game import (
    HANDS,
    OUTCOMES,
    Coup,
    Game,
    Position,
    dealing_order,
    dealt,
    label_of,
    winner,
)
from exact_odds.game.shoe import DRAW_SIZE, Shoe, count_of, remaining, without
from exact_odds.game.tableau import Tableau
from exact_odds.options import OneOf
from exact_odds.options.shared import (
    GameOption,
    PayoutOptions,
    RuleOptions,
    ShoeOptions,
    StakeOption,
)
from exact_odds.pricing.assumptions import chosen_shoe
from exact_odds.questions.deal import coup_from
from exact_odds.wording import counted

BOARD_ROWS = 6
MAX_CARDS = 2_000
MAX_CHARTED = 4
# The side bets of punto banco that most tables deal. Any other is priced only if it is asked for.
_COMMON = (
    *("player-pair", "banker-pair", "either-pair", "perfect-pair", "banker-ez", "banker-super-6"),
    *("dragon-7", "panda-8", "player-dragon-bonus", "banker-dragon-bonus", "lucky-6", "lucky-7"),
    *("super-lucky-7", "big-tiger", "small-tiger", "tiger-tie", "tiger-pair", "big", "small"),
)
_ANY_TEN_NOTE = (
    "A card entered as 0 could be a ten, a jack, a queen or a king, so the ranks that are left are"
    " not known. For bets on ranks, enter T, J, Q and K."
)


class Dealing(NamedTuple):
    ends: list[int]  # how many cards were out after each finished coup
    winners: list[int]  # places in the game's outcomes
    shown: Coup  # the coup in play, or else the last one
    in_play: bool
    next_up: Position  # in punto banco's hands, which stand for any game's first and second


def follow(cards: Sequence[Card], game: Game, tableau: Tableau) -> Dealing:
    """Deal the cards into coups, to find who won each and whose card comes next."""
    ends: list[int] = []
    shown, start, winners = Coup((), ()), 0, []
    while True:
        upcoming = cards[start : start + DRAW_SIZE]
        # Who takes the next card never hangs on that card, so any will do for those to come.
        whole = dealt(iter([*upcoming, *[Card("A")] * DRAW_SIZE]), game, tableau)
        if game.cards:
            order = [Position(hand, at) for at in range(game.cards) for hand in HANDS]
        else:
            order = dealing_order(tableau, len(whole.player) > 2, len(whole.banker) > 2)
        if len(upcoming) < len(order):
            break
        if game.draws:
            won = winner(*map(total_of, whole))
        else:
            won = coup_from(upcoming, game, tableau).winner
        shown, start = whole, start + len(order)
        ends.append(start)
        winners.append(game.outcomes.index(won))
    if upcoming or not ends:
        to_come = Counter(position.hand for position in order[len(upcoming) :])
        shown = Coup(*(c[: len(c) - to_come[hand]] for hand, c in zip(HANDS, whole, strict=True)))
    return Dealing(ends, winners, shown, bool(upcoming), order[len(upcoming)])


def next_in_words(dealing: Dealing, game: Game) -> str:
    hand, place = dealing.next_up
    which = "" if game.cards == 1 else f"{ORDINALS[place]} "
    return f"{game.hands[HANDS.index(hand)].title()}'s {which}card"


def commentary(dealing: Dealing, game: Game) -> str:
    player, banker = dealing.shown
    totals, coups = (total_of(player), total_of(banker)), len(dealing.ends)
    if coups and not dealing.in_play:
        if (won := game.outcomes[dealing.winners[-1]]) == "tie":
            score = f" on {totals[0]}" if game.draws else ""
            return f"Coup {coups} is a tie{score}."
        score = f", {max(totals)} over {min(totals)}" if game.draws else ""
        return f"{won.title()} wins coup {coups}{score}."
    if len(banker) < 2 or not game.draws:
        return f"Coup {coups + 1}."
    if dealing.next_up.hand == "player":
        return f"Player draws on {totals[0]}."
    stood = "" if player[2:] else f"Player stands on {totals[0]}. "
    return f"{stood}Banker draws on {totals[1]}."


def bead_plate(winners: Sequence[int]) -> list[dict[str, Any]]:
    """Lay out the bead plate: a cell for every coup, filling each column from the top."""
    return [
        {"column": at // BOARD_ROWS, "row": at % BOARD_ROWS, "winner": won, "ties": 0}
        for at, won in enumerate(winners)
    ]


def big_road(winners: Sequence[int]) -> list[dict[str, Any]]:
    """Lay out the Big Road: a column for each run of wins, which turns right where it is blocked.

    A tie is marked on the win before it. Ties before any win are marked on the first.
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


class _LiveOptions(DealtOption, ShoeOptions, RuleOptions, PayoutOptions, StakeOption):
    """The options of live odds. They allow no condition and no game file, which could be slow."""

    game = GameOption.game.but(file_name="", sent=OneOf(game_names()))


class _Shoe:
    """A request's shoe, dealt cards and paytables. Its other options go to the library."""

    def __init__(self, request: Request) -> None:
        tens_are_exact = request.pop("tens", None) == "exact"
        options = _LiveOptions(**checked(_LiveOptions, request))
        self.cards = options.cards
        self.pays = options.pays
        for keyword in ("cards", "pays"):
            request.pop(keyword, None)
        if len(self.cards) > MAX_CARDS:
            raise LimitError.phrased("{cards}: the limit is {:,}. Start a new shoe.", MAX_CARDS)
        self.game = options.game
        self.tableau = catalog_tableau(str(request.get("tableau", "standard")))
        self.full = chosen_shoe(options, self.game)
        self.burned = Counter(options.remove)
        with about("remove"):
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
        """Tell if more tens came before any face than the shoe has, so "10" meant any ten-value."""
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
        """Drop the first card that the shoe lacks and all after it, and describe that card."""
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
        """Return the shoe that is left after this many cards, and the options that describe it."""
        out = self.burned + Counter(() if self.full.infinite else self.cards[:dealt])
        removed = labelled_text({str(card): count for card, count in out.items()})
        shoe = without(self.full, out) if out else self.full
        return shoe, self.request | {"remove": removed or None}

    def bets(self, keys: Iterable[str]) -> dict[str, Bet]:
        bets = {key: load_bet(key, game=self.game) for key in keys}
        return {key: bet for key, bet in bets.items() if bet.tableau in (None, self.tableau.name)}

    def choosing(self, keys: list[str]) -> Request:
        """Give the options that choose these bets, with any paytables that are for them."""
        pays = [entry for entry in self.pays if entry.partition(":")[0] in keys]
        return {"bets": keys, "pays": pays or None}

    def keys_shown(self, asked: Container[str]) -> list[str]:
        """List the main bets, the common ones, those made for this table, and those `asked` for."""
        keys = bet_names(all=True, game=self.game)
        if not self.game.draws:
            return keys
        shown = {*OUTCOMES, *_COMMON}
        jackpot_is_given = "jackpot" in self.request
        if self.tableau.printed or jackpot_is_given:
            for key, bet in self.bets(keys).items():
                if bet.tableau or (jackpot_is_given and bet.has_jackpot):
                    shown.add(key)
        return [key for key in keys if key in shown or key in asked]


def _why_unpriced(bet: Bet, shoe: Shoe, request: Request) -> str | None:
    if lacking := shoe.detail.lacks(bet.detail_needed):
        return f"needs {lacking}"
    return "needs a jackpot" if bet.has_jackpot and request.get("jackpot") is None else None


def split(request: Request) -> Screen:
    """Answer with the cards in some typed or pasted text, as one string for each."""
    return {"cards": list(map(str, DealtOption(cards=request["cards"]).cards))}


def table(request: Request) -> Screen:
    """Show the hands, the boards and the bets' odds after the cards dealt so far.

    `also` in the request lists bets to price beside the usual ones. With `main_only`, only the
    bets on the outcome are priced, which is quicker.
    """
    main_only, also = request.pop("main_only", False), request.pop("also", ())
    state = _Shoe(request)
    dealing, winners, game = state.dealing, state.dealing.winners, state.game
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
        "boards": {"Bead plate": bead_plate(winners), "Big Road": big_road(winners)},
        "counts": _counts(state),
        "left": None if state.full.infinite else counted(state.left(len(state.cards)), "card"),
    }
    if state.is_finished(finished):
        return shown | {"is_over": True, "outcomes": [], "bets": [], "unpriced": []}
    return shown | _priced(state, finished, game.outcomes if main_only else state.keys_shown(also))


def _showing(state: _Shoe, finished: int, shoe: Shoe) -> Request:
    """Describe the cards of the unfinished coup as options for the library."""
    if state.game.draws:
        return {h: cards_text(c) for h, c in zip(HANDS, state.dealing.shown, strict=True) if c}
    facts = []
    for turn, card in enumerate(map(shoe.detail.blur, state.cards[finished:]), 1):
        fact = "value == 0" if card.rank == ANY_TEN else f"rank == '{card.rank}'"
        facts.append(f"card{turn}.{fact}")
        facts += [f"card{turn}.suit == '{card.suit}'"] if card.suit else []
    return {"given": " and ".join(facts)}


def _priced(state: _Shoe, finished: int, keys: Iterable[str]) -> Screen:
    shoe, options = state.after(finished)
    if state.dealing.in_play:
        options |= _showing(state, finished, shoe)
    bets = state.bets(keys)
    reasons = {key: _why_unpriced(bet, shoe, options) for key, bet in bets.items()}
    chosen = state.choosing([key for key in bets if not reasons[key]])
    with warnings.catch_warnings(action="ignore"):  # they are for a bet's author
        analysis: Analysis = ask("edges", options | chosen)
    chances = [(label_of(key), Chance(odds.probability)) for key, odds in analysis.outcomes.items()]
    return {
        "outcomes": block_of(Tiles(chances))["rows"],
        "bets": _rows(analysis),
        "unpriced": [[bets[key].name, reason] for key, reason in reasons.items() if reason],
        "options": options,
        **citation(assumed_facts(analysis.assumptions), "edges", options | chosen),
    }


def _rows(analysis: Analysis) -> list[Screen]:
    """List the main bets, and then the others, best first. `rank` is 0 for the best of all."""
    odds = analysis.bets
    edges = {key: odds[key].house_edge for key in odds}
    best_first = sorted(edges, key=lambda key: (float(edges[key]), edges[key]))  # floats are quick
    keys = dict.fromkeys([*analysis.assumptions.game.outcomes, *best_first])
    return [
        {
            "key": key,
            "name": analysis.assumptions.bets[key].name,
            "pays": bet_pays(key, analysis),
            "wins": STYLE.text(Chance(odds[key].hit_frequency)),
            "edge": STYLE.text(Fine(edges[key])),
            "rank": best_first.index(key),
            "favors": edges[key] < 0,
            "is_decided": len(odds[key].payoff.weights) == 1,
        }
        for key in keys
    ]


def _has_lost_ranks(state: _Shoe) -> bool:
    return not state.full.infinite and any(c.rank == ANY_TEN for c in (*state.cards, *state.burned))


def _counts(state: _Shoe) -> list[Screen]:
    """Count the cards of each rank that the shoe started with, and those that are left.

    If some ten-value cards have no known rank, all ten-value cards share one count.
    """
    if state.full.infinite:
        return []
    out, ranks = state.burned + Counter(state.cards), Detail(ranks=state.full.detail.ranks)
    starts = {kind: count_of(state.full, kind) for kind in dict.fromkeys(map(ranks.blur, DECK))}
    shown = BY_VALUE if _has_lost_ranks(state) else ranks
    rows = []
    for kind in dict.fromkeys(map(shown.blur, DECK)):
        parts = {str(part): start for part, start in starts.items() if kind.covers(part)}
        gone = sum(count for card, count in out.items() if kind.covers(card))
        start, label = sum(parts.values()), "10 to K" if kind.rank == ANY_TEN else kind.rank
        counts = {"start": start, "left": start - gone, "typed": labelled_text(parts)}
        rows.append({"rank": kind.rank, "label": label, **counts})
    return rows


def trend(request: Request) -> Screen:
    """Find the house edge of a few chosen bets before every coup so far, for the chart."""
    keys = request.pop("bets")
    if len(keys) > MAX_CHARTED:
        raise LimitError(f"a chart shows up to {MAX_CHARTED} bets. Choose fewer.")
    state = _Shoe(request)
    bets = state.bets(keys)
    edges: dict[str, list[tuple[float, str] | None]] = {key: [] for key in bets}
    for cards_out in filterfalse(state.is_finished, [0, *state.dealing.ends]):
        shoe, options = state.after(cards_out)
        priceable = [key for key, bet in bets.items() if not _why_unpriced(bet, shoe, request)]
        with warnings.catch_warnings(action="ignore"):
            odds = ask("edges", options | state.choosing(priceable)).bets if priceable else {}
        for key, line in edges.items():
            edge = odds[key].house_edge if key in odds else None
            line.append(None if edge is None else (float(edge), STYLE.text(Fine(edge))))
    return {"series": [{"name": bets[key].name, "points": line} for key, line in edges.items()]}

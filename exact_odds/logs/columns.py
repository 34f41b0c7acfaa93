"""Works out which column of a log holds what, from the headings and the cells under them."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain

from exact_odds.errors import InputError
from exact_odds.game.game import HANDS
from exact_odds.logs.cells import TRUTHS
from exact_odds.logs.contents import card_count, is_amount
from exact_odds.logs.headings import (
    AMOUNTS,
    BALANCES,
    FLAGS,
    IDS,
    PAYOUT_ON,
    STAKE_ON,
    compact,
    is_money,
    meaning_of,
)
from exact_odds.logs.layout import Layout
from exact_odds.logs.order import is_clock, is_time
from exact_odds.logs.table import Column, Table
from exact_odds.wording import Phrase, listed, quoted, suggestion

Places = dict[str, int]  # the index of each role's column
Ranked = dict[str, list[tuple[int, int]]]  # by role: (rank, index) of columns; low ranks are best

TOTALS = tuple(f"{hand}_total" for hand in HANDS)
_DIGIT = re.compile(r"\s*\d([.,]0+)?\s*")
_ON_PLAYER = {STAKE_ON + "player", PAYOUT_ON + "player"}


def header_score(row: list[str], layout: Layout) -> int:
    """Score how much a row looks like the log's header."""
    named = {compact(name) for name in layout.columns.values() if name and not name.isdecimal()}
    roles = {ranked[0][1] for ranked in map(layout._replace(bets={}).roles_of, row[:100]) if ranked}
    return len(roles) + 3 * len(named & set(map(compact, row))) + (len(roles) > 2)


def _role_for(role: str, column: Column, layout: Layout) -> str | None:
    """Return the role, or a related one, that suits the column's cells; or None if none does.

    For example, "bet" may head names or amounts, and "player" may head cards or totals.
    """
    if layout.game.cards == 1 and role in TOTALS:
        return None  # it follows from the card, by whatever values the log gives to ranks
    if not column.tally:
        return None if role == "time" else role
    if role in (*HANDS, *FLAGS) and column.share(lambda cell: cell.strip().lower() in TRUTHS) > 0.8:
        return f"{role}_wins" if role in HANDS else role
    if role in FLAGS:
        return None
    if role in HANDS and layout.game.cards != 1 and column.share(_DIGIT.fullmatch) >= 0.5:
        return f"{role}_total"
    if role == "winner":
        # Among a bare "win" and "lose", a "tie" is the bettor's result.
        named = set(map(layout.winner_in, column.tally))
        of_the_bettor = column.share(lambda cell: meaning_of(cell) in ("wins", "loses"))
        return role if named & {*HANDS} or ("tie" in named and not of_the_bettor) else None
    if role in ("bet", "coups") or is_money(role):
        return role if (column.share(is_amount) >= 0.5) == (role != "bet") else None
    return role


def find_columns(table: Table, layout: Layout) -> Places:
    """Find the index of each role's column, from the user's choices or else from the headings."""
    header, choices = table.header, layout.columns
    places = {role: _place_of(heading, header) for role, heading in choices.items() if heading}
    if "bet" in places and places["bet"] == places.get("winner"):
        raise InputError.phrased("{columns}: one column cannot be both bet and winner. Name two.")
    if layout.card_order and "cards" not in choices and "cards" in map(compact, header):
        places["cards"] = _place_of("cards", header)
    fitting: dict[int, list[tuple[int, str]]] = {}  # the ranked roles that suit each free column
    for place, (heading, column) in enumerate(zip(header, table.columns, strict=True)):
        if place not in places.values() and not layout.skips(heading):
            roles = [(rank, _role_for(r, column, layout)) for rank, r in layout.roles_of(heading)]
            fitting[place] = [(rank, role) for rank, role in roles if role]
    ranked = _by_role(fitting, names_bets="bet" in places)
    if "bet" in places or "bet" in ranked:
        bet = places["bet"] if "bet" in places else min(ranked["bet"])[1]
        _prefer_bet_amounts(ranked, header, header[bet])
    for role, candidates in ranked.items():
        if not candidates or role in choices or layout.leaves_out(role):
            continue
        best = [place for rank, place in candidates if rank == min(candidates)[0]]
        if best[1:] and role not in (*IDS, *BALANCES, "time", "coups"):
            names = listed(quoted(header[place]) for place in best)
            fix = Phrase("say which is the {0}, with {columns:{0}=HEADING}", role)
            if header[best[0]] == header[best[1]]:
                fix = Phrase("read free text with {pattern}, or by a column's number {}", fix)
            raise InputError.phrased("{}: {} could each hold it.", fix, names)
        places[role] = best[0]
    places = _one_source_a_hand(places, choices)
    # Flags beside the winner, or for one side, merely follow from it; and only a tally counts.
    idle = [*FLAGS] if "winner" in places or not places.keys() >= {*FLAGS[:2]} else []
    idle += ["coups"] if has_cards(places) or has_results(places) else []
    places = {role: at for role, at in places.items() if role not in idle or role in choices}
    if "balance_before" in places and "balance" not in places:
        places["balance"] = places.pop("balance_before")
    free = [place for place in fitting if place not in places.values()]
    return places | _time_columns(table, free, places, layout)


def _time_columns(table: Table, free: list[int], places: Places, layout: Layout) -> Places:
    """Find the column of times by its heading or its cells, and any separate column of dates."""
    dated = [at for at in free if table.columns[at].share(is_time) > 0.9]
    dated = [places["time"], *dated] if "time" in places else dated
    if not dated or layout.leaves_out("time"):
        return {}
    clocks = [at for at in dated if table.columns[at].share(is_clock) > 0.9]
    days = [at for at in dated if not table.columns[at].share(lambda cell: ":" in cell)]
    if clocks and days and dated[0] in (clocks[0], days[0]):
        return {"date": days[0], "time": clocks[0]}
    return {"time": dated[0]}


def _prefer_bet_amounts(ranked: Ranked, header: Sequence[str], bet: str) -> None:
    """Where JSON has amounts inside each bet, drop the whole round's amounts from `ranked`."""
    home = bet.rpartition(".")[0] + "."
    inside = {place for place, heading in enumerate(header) if heading.startswith(home)}
    for family in (["stake"], AMOUNTS):
        roles = [role for role in family if role in ranked]
        beside = {role: [pair for pair in ranked[role] if pair[1] in inside] for role in roles}
        if any(beside.values()):
            ranked |= beside


def _by_role(fitting: Mapping[int, list[tuple[int, str]]], *, names_bets: bool) -> Ranked:
    """Map each role to the rank and index of each column that has it as its best role."""
    firsts = {roles[0][1] for roles in fitting.values() if roles}
    per_bet = {role for role in firsts if role.startswith((STAKE_ON, PAYOUT_ON))}
    # Where a column names the bet, and only "player" has amounts of its own, that is the customer.
    has_other_sides = any(role.endswith((" banker", " tie")) for role in per_bet)
    means_customer = (names_bets or "bet" in firsts) and not has_other_sides
    ruled_out = _ON_PLAYER if means_customer else set()
    ranked: Ranked = {}
    for place, roles in fitting.items():
        for rank, role in [pair for pair in roles if pair[1] not in ruled_out][:1]:
            ranked.setdefault(role, []).append((rank, place))
    for hand in HANDS:
        if f"{hand}_0" in ranked:  # cards numbered from 0
            shifted = [ranked.pop(f"{hand}_{n}", []) for n in range(4)]
            ranked |= {
                f"{hand}_{n}": columns for n, columns in enumerate(shifted[:3], 1) if columns
            }
    return ranked


def _place_of(heading: str, header: Sequence[str]) -> int:
    for same in (str.strip, compact):
        if same(heading) and same(heading) in (names := list(map(same, header))):
            return names.index(same(heading))
    if re.fullmatch(r"[0-9]{1,4}", heading) and 1 <= int(heading) <= len(header):
        return int(heading) - 1
    fix = suggestion(heading, header, f"Its columns are {listed(map(quoted, header))}.")
    raise InputError.phrased("{columns}: there is no column {}. {}", quoted(heading), fix)


def _one_source_a_hand(places: Places, choices: Mapping[str, str]) -> Places:
    """Keep one source of each hand: a column for both hands, for one hand, or for each card.

    If only one of the hands has cards, keep no cards at all.
    """
    parts = {hand: [hand, f"{hand}_1", f"{hand}_2", f"{hand}_3"] for hand in HANDS}
    spare: list[str] = []
    for hand, (whole, first, second, _) in parts.items():
        by_card = first in places and second in places
        spare += [whole] if by_card and not choices.get(hand) else [first, second]
    kept = {role: place for role, place in places.items() if role not in spare}
    if "cards" in kept or not has_cards(kept):
        kept = {role: at for role, at in kept.items() if role not in chain(*parts.values())}
    return dict(sorted(kept.items(), key=lambda item: item[1]))


def has_cards(places: Places) -> bool:
    return "cards" in places or all(hand in places or f"{hand}_1" in places for hand in HANDS)


def has_results(places: Places) -> bool:
    return bool(places.keys() & {"winner", "winners", *FLAGS}) or places.keys() >= {*TOTALS}


def evidence(sample: Table, layout: Layout) -> int:
    """Score what some rows show of their coups: 2 for cards, 1 for only results, 0 for neither."""
    try:
        places = find_columns(sample, layout)
    except InputError:
        return 0
    if has_cards(places):
        cards = (at for role, at in places.items() if role in ("cards", "banker", "banker_1"))
        return 2 if sample.columns[next(cards)].share(card_count) else 0
    return int(has_results(places) and len(sample.lines) > 0)

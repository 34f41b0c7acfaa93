"""Works out which column of a log holds what, from the headings and the cells under them."""

import re
from collections.abc import Callable, Mapping, Sequence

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
    meanings,
)
from exact_odds.logs.layout import Layout
from exact_odds.logs.order import is_clock, is_time
from exact_odds.logs.table import Column, Table
from exact_odds.wording import Phrase, listed, quoted, suggestion

Places = dict[str, int]  # of each role's column
Ranked = dict[str, list[tuple[int, int]]]  # by role: each column's rank, and its place

TOTALS = tuple(f"{hand}_total" for hand in HANDS)
_DIGIT = re.compile(r"\s*\d([.,]0+)?\s*")
_ON_PLAYER = {STAKE_ON + "player", PAYOUT_ON + "player"}


def header_score(layout: Layout) -> Callable[[list[str]], int]:
    """How much a row looks like the header."""
    named = {
        compact(heading)
        for heading in layout.columns.values()
        if heading and not heading.isdecimal()
    }

    def score(row: list[str]) -> int:
        roles = {
            found[0][1] for found in map(layout._replace(bets={}).roles_of, row[:100]) if found
        }
        return len(roles) + 3 * len(named & set(map(compact, row))) + (len(roles) > 2)

    return score


def _as_filled(role: str, column: Column, layout: Layout) -> str | None:
    """The role, if the cells suit it. "Bet" may be a name or a sum, and "player" a total."""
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
        of_the_bettor = column.share(
            lambda cell: meanings().get(compact(cell)) in ("wins", "loses")
        )
        return role if named & {*HANDS} or ("tie" in named and not of_the_bettor) else None
    if role in ("bet", "coups") or is_money(role):
        return role if (column.share(is_amount) >= 0.5) == (role != "bet") else None
    return role


def find_columns(table: Table, layout: Layout) -> Places:
    """The place of each role's column: as the user named it, or else by its heading."""
    header, choices = table.header, layout.columns
    found = {role: _place_of(heading, header) for role, heading in choices.items() if heading}
    if "bet" in found and found["bet"] == found.get("winner"):
        raise InputError.phrased("{columns}: one column cannot be both bet and winner. Name two.")
    if layout.card_order and "cards" not in choices and "cards" in map(compact, header):
        found["cards"] = _place_of("cards", header)
    free = [
        at for at, name in enumerate(header) if at not in found.values() and not layout.skips(name)
    ]
    fitting = {
        place: [
            (rank, role)
            for rank, suggested in layout.roles_of(header[place])
            if (role := _as_filled(suggested, table.columns[place], layout))
        ]
        for place in free
    }
    ranked = _by_role(fitting, names_bets="bet" in found)
    if (bet := found.get("bet", min(ranked.get("bet", ()), default=(0, None))[1])) is not None:
        _keep_to_the_bet(ranked, header, header[bet])
    for role, own in ranked.items():
        if not own or role in choices or layout.leaves_out(role):
            continue
        best = [place for rank, place in own if rank == min(own)[0]]
        if best[1:] and role not in (*IDS, *BALANCES, "time", "coups"):
            names = listed(quoted(header[place]) for place in best)
            fix = Phrase("say which is the {0}, with {columns:{0}=HEADING}", role)
            raise InputError.phrased("{}: {} could each be.", fix, names)
        found[role] = best[0]
    found = _one_source_a_hand(found, choices)
    # Flags beside the winner, or for one side, merely follow from it; and only a tally counts.
    idle = [*FLAGS] if "winner" in found or not found.keys() >= {*FLAGS[:2]} else []
    idle += ["coups"] if has_cards(found) or has_results(found) else []
    found = {role: at for role, at in found.items() if role not in idle or role in choices}
    if "balance_before" in found and "balance" not in found:
        found["balance"] = found.pop("balance_before")
    return found | _times(table, [at for at in free if at not in found.values()], found, layout)


def _times(table: Table, free: list[int], found: Places, layout: Layout) -> Places:
    """A column of times is known by its cells too. Its dates may stand in another."""
    dated = [at for at in free if table.columns[at].share(is_time) > 0.9]
    dated = [found["time"], *dated] if "time" in found else dated
    if not dated or layout.leaves_out("time"):
        return {}
    clocks = [at for at in dated if table.columns[at].share(is_clock) > 0.9]
    days = [at for at in dated if not table.columns[at].share(lambda cell: ":" in cell)]
    if clocks and days and dated[0] in (clocks[0], days[0]):
        return {"date": days[0], "time": clocks[0]}
    return {"time": dated[0]}


def _keep_to_the_bet(ranked: Ranked, header: Sequence[str], bet: str) -> None:
    """The amounts that stand with a nested bet displace the round's sums above them."""
    home = bet.rpartition(".")[0] + "."
    for family in (["stake"], AMOUNTS):
        beside = {
            role: [each for each in ranked[role] if header[each[1]].startswith(home)]
            for role in family
            if role in ranked
        }
        if any(beside.values()):
            ranked |= beside


def _by_role(fitting: Mapping[int, list[tuple[int, str]]], *, names_bets: bool) -> Ranked:
    """The columns that fit each role best, with their ranks."""
    firsts = {own[0][1] for own in fitting.values() if own}
    per_bet = {role for role in firsts if role.startswith((STAKE_ON, PAYOUT_ON))}
    # Where a column names the bet, and only "player" has amounts of its own, that is the customer.
    customer = (names_bets or "bet" in firsts) and not any(
        role.endswith((" banker", " tie")) for role in per_bet
    )
    ranked: Ranked = {}
    for place, own in fitting.items():
        for rank, role in [each for each in own if not (customer and each[1] in _ON_PLAYER)][:1]:
            ranked.setdefault(role, []).append((rank, place))
    for hand in HANDS:
        if f"{hand}_0" in ranked:  # cards numbered from 0
            shifted = [ranked.pop(f"{hand}_{n}", []) for n in range(4)]
            ranked |= {f"{hand}_{n}": each for n, each in enumerate(shifted[:3], 1) if each}
    return ranked


def _place_of(heading: str, header: Sequence[str]) -> int:
    for same in (str.strip, compact):
        if same(heading) and same(heading) in (names := list(map(same, header))):
            return names.index(same(heading))
    if re.fullmatch(r"[0-9]{1,4}", heading) and 1 <= int(heading) <= len(header):
        return int(heading) - 1
    every = f"Its columns are {listed(map(quoted, header))}."
    raise InputError.phrased(
        "{columns}: there is no column {}. {}", quoted(heading), suggestion(heading, header, every)
    )


def _one_source_a_hand(found: Places, choices: Mapping[str, str]) -> Places:
    """A column for both, a column for the hand, or a column per card; or else no cards at all."""
    parts = {hand: [hand, f"{hand}_1", f"{hand}_2", f"{hand}_3"] for hand in HANDS}
    spare: list[str] = []
    for hand, (whole, first, second, _) in parts.items():
        by_card = first in found and second in found
        spare += [whole] if by_card and not choices.get(hand) else [first, second]
    kept = {role: place for role, place in found.items() if role not in spare}
    if "cards" in kept or not has_cards(kept):
        kept = {r: at for r, at in kept.items() if not any(r in own for own in parts.values())}
    return dict(sorted(kept.items(), key=lambda item: item[1]))


def has_cards(places: Places) -> bool:
    return "cards" in places or all(hand in places or f"{hand}_1" in places for hand in HANDS)


def has_results(places: Places) -> bool:
    return bool(places.keys() & {"winner", "winners", *FLAGS}) or places.keys() >= {*TOTALS}


def evidence(sample: Table, layout: Layout) -> int:
    """What some rows show of their coups: 2 for cards, 1 for only results, and 0 for nothing."""
    try:
        places = find_columns(sample, layout)
    except InputError:
        return 0
    if has_cards(places):
        cards = (at for role, at in places.items() if role in ("cards", "banker", "banker_1"))
        return 2 if sample.columns[next(cards)].share(card_count) else 0
    return int(has_results(places) and len(sample.lines) > 0)

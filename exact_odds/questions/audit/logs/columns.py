"""Works out which column of a log holds what, from the headings and the cells under them."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import islice

from exact_odds.errors import InputError, OddsError
from exact_odds.game.coup import HANDS
from exact_odds.questions.audit.logs.cells import is_blank, read_money
from exact_odds.questions.audit.logs.hands import cards_in
from exact_odds.questions.audit.logs.headings import (
    AMOUNTS,
    BALANCES,
    IDS,
    PAYOUT_ON,
    STAKE_ON,
    compact,
    is_money,
    matches,
)
from exact_odds.questions.audit.logs.log import Layout
from exact_odds.questions.audit.logs.sides import meanings, side_named, winner_named
from exact_odds.reading.blocks import SAMPLE_ROWS, Rows
from exact_odds.wording import Phrase, listed, quoted, suggestion

Places = dict[str, int]  # of each role's column
Ranked = dict[str, list[tuple[int, int]]]  # by role: each column's rank, and its place

_TOTALS = {f"{hand}_total" for hand in HANDS}
_ON_PLAYER = {STAKE_ON + "player", PAYOUT_ON + "player"}


def card_count(cell: str) -> int:
    try:
        return len(cards_in(cell[:200]))
    except OddsError:
        return 0


def _is_amount(cell: str) -> bool:
    try:
        read_money(cell, ".")
    except OddsError:
        return False
    return True


def is_data(row: list[str]) -> bool:
    """Whether most cells are cards, numbers or winners, and some are no winner."""
    filled = [cell for cell in row[:100] if not is_blank(cell)]
    values = sum(bool(card_count(cell) or _is_amount(cell)) for cell in filled)
    return values > 1 and 2 * (values + sum(bool(side_named(c)) for c in filled)) > len(filled)


def header_score(choices: Mapping[str, str]) -> Callable[[list[str]], int]:
    """How much a row looks like the header. In data, "Player" and "B" are winners and bets."""
    named = {
        compact(heading) for heading in choices.values() if heading and not heading.isdecimal()
    }

    def score(row: list[str]) -> int:
        if sum(bool(card_count(cell)) for cell in row[:100]) > 1:
            return 0
        roles = {found[0][1] for found in map(matches, row[:100]) if found}
        return len(roles) + 3 * len(named & set(map(compact, row))) + (len(roles) > 2)

    return score


def filled_cells(block: Rows, place: int) -> list[str]:
    """The first few in a column."""
    cells = (row[place] for row in block.rows if place < len(row))
    return list(islice((cell for cell in cells if not is_blank(cell)), SAMPLE_ROWS))


def _most(test: Callable[[str], object], cells: list[str]) -> bool:
    return 2 * sum(bool(test(cell)) for cell in cells) >= len(cells)


def _as_filled(role: str, cells: list[str]) -> str | None:
    """The role, if the cells suit it. "Bet" may be a name or a sum, and "player" a total."""
    if not cells:
        return role
    if role in HANDS and _most(lambda cell: re.fullmatch(r"\s*\d([.,]0+)?\s*", cell), cells):
        # A column of only 0 and 1 marks who won.
        return f"{role}_total" if {cell.strip()[0] for cell in cells} - {"0", "1"} else None
    if role == "winner":
        # Among a bare "win" and "lose", a "tie" is the bettor's result.
        named = set(map(winner_named, cells))
        of_the_bettor = any(meanings().get(compact(cell)) in ("wins", "loses") for cell in cells)
        return role if named & {*HANDS} or ("tie" in named and not of_the_bettor) else None
    if role == "bet" or is_money(role):
        return role if _most(_is_amount, cells) == (role != "bet") else None
    return role


def find_columns(block: Rows, layout: Layout) -> Places:
    header, choices = block.header, layout.choices
    found = {role: _place_of(heading, header) for role, heading in choices.items() if heading}
    if layout.order and "cards" not in choices and "cards" in map(compact, header):
        found["cards"] = _place_of("cards", header)
    fitting: dict[int, list[tuple[int, str]]] = {}
    for place, heading in enumerate(header):
        if place not in found.values() and (candidates := matches(heading, layout.bets)):
            cells = filled_cells(block, place)
            fitting[place] = [
                (rank, r) for rank, each in candidates if (r := _as_filled(each, cells))
            ]
    ranked = _by_role(fitting, names_bets="bet" in found)
    if (bet := found.get("bet", min(ranked.get("bet", ()), default=(0, None))[1])) is not None:
        _keep_to_the_bet(ranked, header, header[bet])
    for role, own in ranked.items():
        if not own or role in choices or (role in AMOUNTS and choices.keys() & AMOUNTS):
            continue
        best = [place for rank, place in own if rank == min(own)[0]]
        if best[1:] and role not in (*IDS, *BALANCES):
            names = listed(quoted(header[place]) for place in best)
            raise InputError(
                Phrase(
                    "{} could each be the {}. Say which: {columns:{}=HEADING}", names, role, role
                )
            )
        found[role] = best[0]
    return _one_source_a_hand(found, choices)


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
    raise InputError(
        Phrase(
            "{columns}: there is no column {}. {}",
            quoted(heading),
            suggestion(heading, header, every),
        )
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
    return "winner" in places or places.keys() >= _TOTALS


def has_stakes(header: Sequence[str]) -> bool:
    return any(role == "stake" for heading in header for _, role in matches(heading))


def evidence(sample: Rows, layout: Layout) -> int:
    """What some rows show of their coups: 2 for cards, 1 for only results, and 0 for nothing."""
    try:
        places = find_columns(sample, layout)
    except InputError:
        return 0
    if has_cards(places):
        cards = (at for role, at in places.items() if role in ("cards", "banker", "banker_1"))
        return 2 if any(map(card_count, filled_cells(sample, next(cards)))) else 0
    return int(has_results(places) and bool(sample.rows))

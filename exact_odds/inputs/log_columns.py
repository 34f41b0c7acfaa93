"""Works out which column of a hand log holds what."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence

from exact_odds.errors import InputError, OddsError, listed, quoted, suggestion, warn
from exact_odds.game.coup import HANDS
from exact_odds.inputs.cards import read_cards
from exact_odds.inputs.log_cells import is_blank, read_money, side_named
from exact_odds.inputs.tables import words_of

AMOUNTS = ("profit", "returned", "winnings", "payout")  # a payout is any one of the other three
ROLES = (
    *(hand + part for hand in HANDS for part in ("", "_1", "_2", "_3", "_total")),
    *("winner", "coup", "bet", "stake", "commission", *AMOUNTS),
)
STAKE_ON = "stake on "  # starts the role of a column that holds the stakes on one bet
PAYOUT_ON = "payout on "

Columns = str | Iterable[str] | Mapping[str, str]

_SIDES = {"player": "(?:players?|punto|ply|p)", "banker": "(?:bankers?|banco|bank|dealer|bnk|b)"}
_ORDINALS = {"0": "0", "1": "1|1st|first|one", "2": "2|2nd|second|two"}
_ORDINALS["3"] = "3|3rd|third|three|draw|drawn|hit|extra"
# The best heading for a role is the one that matches earliest.
_OF_A_HAND = [
    ("", "(?:final|hand)?cards"),
    ("", "(?:final)?hands?"),
    *(
        (f"_{n}", f"(?:cards?|c|hand)?(?:{words})(?:card)?(?:rank)?")
        for n, words in _ORDINALS.items()
    ),
    *((f"_{n}", f"(?:card|c)?(?:{words})(?:card)?val(?:ue)?") for n, words in _ORDINALS.items()),
    ("_total", "(?:final)?(?:hand|cards?)?(?:totals?|tot|scores?|points?|pts|value|val|sum|final)"),
    ("", "(?:card)?"),
]
_PATTERNS = [
    *(
        (hand + part, f"{side}{pattern}|{pattern}(?:of)?{side}")
        for part, pattern in _OF_A_HAND
        for hand, side in _SIDES.items()
    ),
    *((f"{h}_{n}", f"card{side}{n}") for h, side in _SIDES.items() for n in "123"),
    ("winner", "(?:coup|round|hand|game)?winner|winning(?:hand|side)|whowon|wonby"),
    ("winner", "(?:coup|round|hand|game)?(?:outcome|result|decision)|wins?"),
    ("coup", "(?:coup|round|hand|game)(?:id|no|nr|num|number)?"),
    ("bet", "(?:bet|wager)s?(?:type|on|side|name|kind|spot|choice|placed)"),
    ("bet", "bets?|wager|side|selection|choice|pick"),
    (
        "stake",
        "stake[ds]?|(?:stake|bet|wager)(?:amount|amt|size|value)|amount(?:staked|bet|wagered)",
    ),
    ("stake", "bet|wager(?:ed)?|amount|units"),
    (
        "profit",
        "(?:net)?(?:profit(?:loss)?|pnl|pl|winloss|gain)|net(?:win|result|amount|winnings)?",
    ),
    ("returned", "(?:amount|total|gross)?return(?:ed|s)?(?:amount)?"),
    ("payout", "(?:amount|total)?(?:payout|payoff|paid(?:out)?|winnings|win|won)(?:amount)?"),
    ("payout", "result|outcome|(?:balance)?(?:change|delta)"),
    ("commission", "commission(?:paid|amount)?"),
]
_PER_BET = {STAKE_ON: "bets?|stakes?|wagers?", PAYOUT_ON: "payouts?|profit|net|return(?:ed)?"}


def compact(heading: str) -> str:
    return "".join(words_of(heading))


def is_money(role: str) -> bool:
    return role in ("stake", "commission", *AMOUNTS) or role.startswith((STAKE_ON, PAYOUT_ON))


def _for_one_bet(name: str, bets: Mapping[str, str]) -> list[tuple[int, str]]:
    for role, words in _PER_BET.items():
        for pattern in (f"(.+?)(?:{words})(?:amount)?", f"(?:{words})(?:on)?(.+)"):
            if (found := re.fullmatch(pattern, name)) and found[1] in bets:
                return [(len(_PATTERNS), role + bets[found[1]])]
    return []


def _matches(heading: str, bets: Mapping[str, str] = {}) -> list[tuple[int, str]]:
    """The roles that a heading could have, each with its rank. A JSON key may have parents."""
    steps = re.sub(r"\(\D*\)|\[\D*\]", "", heading[:200]).split(".")
    for start in range(len(steps)):
        name = compact(" ".join(steps[start:]))
        found = [
            (at, r) for at, (r, pattern) in enumerate(_PATTERNS) if re.fullmatch(pattern, name)
        ]
        if found := found or _for_one_bet(name, bets):
            return found
    return []


def read_choices(columns: Columns | None) -> dict[str, str]:
    """The user's ROLE=HEADING pairs. An empty heading leaves the role unused."""
    if isinstance(columns, Mapping):
        columns = [f"{role}={heading}" for role, heading in columns.items()]
    choices: dict[str, str] = {}
    for pair in [columns] if isinstance(columns, str) else columns or ():
        name, equals, heading = (part.strip() for part in pair.partition("="))
        role = "_".join(words_of(name))
        if role not in ROLES:
            role = next((usual for _, usual in _matches(name)), "")
        if not equals or not role:
            fix = suggestion(name, ROLES) if equals else "For example: --column player=Punto"
            raise InputError(f"--column: {quoted(pair)} is not ROLE=HEADING. {fix}")
        if choices.setdefault(role, heading) != heading:
            raise InputError(f"--column: {role} is given two headings. Keep one.")
    return choices


def header_score(choices: Mapping[str, str]) -> Callable[[list[str]], int]:
    """How much a row looks like the header. In data, "Player" and "B" are winners and bets."""
    named = set(map(compact, filter(None, choices.values())))

    def score(row: list[str]) -> int:
        if sum(map(_holds_cards, row[:100])) > 1:
            return 0
        roles = {found[0][1] for found in map(_matches, row[:100]) if found}
        return len(roles) + 3 * len(named & set(map(compact, row))) + (len(roles) > 2)

    return score


def _holds_cards(cell: str) -> bool:
    try:
        return bool(read_cards(cell))
    except OddsError:
        return False


def _is_amount(cell: str) -> bool:
    try:
        read_money(cell, ".")
    except OddsError:
        return False
    return True


def _suits(role: str, cells: list[str]) -> bool:
    """Whether a column's cells suit a role. "Bet" may be a name or a sum, "result" anything."""
    filled = [cell for cell in cells if not is_blank(cell)]
    if role == "winner":
        return not filled or any(map(side_named, filled))
    if role == "bet" or is_money(role):
        return not filled or (2 * sum(map(_is_amount, filled)) >= len(filled)) == (role != "bet")
    return True


def find_columns(
    header: Sequence[str],
    sample: Sequence[list[str]],
    choices: Mapping[str, str],
    bets: Mapping[str, str],
) -> dict[str, int]:
    """The place of each role's column. `bets` has each known bet's key, by its compact names."""
    found = {role: _place_of(heading, header) for role, heading in choices.items() if heading}
    ranked: dict[str, list[tuple[int, int]]] = {}
    for place, heading in enumerate(header):
        cells = [row[place] for row in sample if place < len(row)]
        fitting = (match for match in _matches(heading, bets) if _suits(match[1], cells))
        if place not in found.values() and (best := next(fitting, None)):
            ranked.setdefault(best[1], []).append((best[0], place))
    for hand in HANDS:
        if f"{hand}_0" in ranked:  # cards numbered from 0
            shifted = [ranked.pop(f"{hand}_{n}", []) for n in range(4)]
            ranked |= {f"{hand}_{n}": each for n, each in enumerate(shifted[:3], 1) if each}
    for role, candidates in ranked.items():
        best_places = [place for rank, place in candidates if rank == min(candidates)[0]]
        if role in choices or (role in AMOUNTS and choices.keys() & AMOUNTS):
            continue
        if best_places[1:] and role != "coup":
            names = listed(quoted(header[place]) for place in best_places)
            raise InputError(
                f"{names} could each be the {role}. Say which: --column {role}=HEADING"
            )
        found[role] = best_places[0]
    found = _without_rivals(found, header, choices)
    unread = [name for name in header if compact(name) == "winner"]
    if unread and "winner" not in found.keys() | choices.keys():
        warn(f"winners are not checked: column {quoted(unread[0])} names no Player, Banker or Tie.")
    return found


def _place_of(heading: str, header: Sequence[str]) -> int:
    for same in (str.strip, compact):
        if same(heading) and same(heading) in (names := list(map(same, header))):
            return names.index(same(heading))
    if re.fullmatch(r"[0-9]{1,4}", heading) and 1 <= int(heading) <= len(header):
        return int(heading) - 1
    raise InputError(
        f"--column: there is no column {quoted(heading)}. {suggestion(heading, header[:40])}"
    )


def _without_rivals(
    found: dict[str, int], header: Sequence[str], choices: Mapping[str, str]
) -> dict[str, int]:
    """One source for each hand: its own column, or a column per card."""
    for hand in HANDS:
        by_card = {f"{hand}_1", f"{hand}_2"} <= found.keys()
        if by_card and not choices.get(hand):
            found.pop(hand, None)
        elif hand in found:
            found.pop(f"{hand}_1", None)
            found.pop(f"{hand}_2", None)
        else:
            raise InputError(
                f"it holds no {hand.title()} cards to replay: its columns are"
                f" {listed(map(quoted, header[:12]))}. Log each hand's cards, or name their column"
                f" with --column {hand}=HEADING."
            )
    return dict(sorted(found.items(), key=lambda item: item[1]))

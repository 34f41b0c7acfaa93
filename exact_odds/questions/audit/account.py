"""The account of a file. A log passes only if all its game data was checked, or set aside.

Game data is cards, totals, winners, bets, stakes, payouts and balances. What merely follows from
those, such as a margin or the same amount in another currency, is listed and blocks nothing.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from exact_odds.errors import InputError
from exact_odds.game.coup import OUTCOMES
from exact_odds.questions.audit.logs.cells import BLANK, NO_AMOUNT
from exact_odds.questions.audit.logs.columns import is_left_out
from exact_odds.questions.audit.logs.contents import is_amount, is_tally, most
from exact_odds.questions.audit.logs.headings import AMOUNTS, BALANCES, PAYOUT_ON
from exact_odds.questions.audit.logs.log import Layout, Log
from exact_odds.questions.audit.settlement import Settlement
from exact_odds.questions.audit.unused_columns import Doubt, UnusedColumns
from exact_odds.reading.blocks import SAMPLE_ROWS
from exact_odds.wording import Phrase, listed, named, quoted, suggestion

SET_ASIDE = "it was set aside"
_NO_GAME_DATA = "it shows no game data of its own"


@dataclass(frozen=True)
class Unread:
    what: str
    why: str


def account(settlement: Settlement, layout: Layout) -> list[Unread]:
    """What was not read, and why that is sound. If it is not, the log is refused."""
    log = settlement.book.log
    names = [*log.unused, *(each.name for each in log.leftovers), *log.passed_over]
    if unknown := set(layout.skip).difference(*map(layout.skips, names)):
        fix = suggestion(min(unknown), [*log.header, *names])
        raise InputError(f"there is no {quoted(min(unknown))} to set aside. {fix}").at(
            named("skip")
        )
    _refuse_a_tally(log, layout)
    unread, doubts = [], list(_unchecked_roles(settlement, layout))
    for (kind, name, is_game_data), line in log.leftovers.items():
        what = f"{name}, from line {line}" if kind == "rows" else f"the {kind} {quoted(name)}"
        what = what if name else "the JSON around the coups"
        is_set_aside = layout.skips(name) or (kind != "rows" and layout.rows is not None)
        if is_game_data and not is_set_aside:
            doubts.append(Doubt(what, name, kind))
        elif name:
            unread.append(Unread(what, SET_ASIDE if is_game_data else _NO_GAME_DATA))
    held = UnusedColumns(settlement, layout).doubts()
    for name, cells in log.unused.items():
        if cells or name in log.header:
            why = SET_ASIDE if name in held or layout.skips(name) else _NO_GAME_DATA
            unread.append(Unread(f"the column {quoted(name)}", why))
    doubts += [doubt for name, doubt in held.items() if not _is_set_aside(name, doubt, layout)]
    if doubts:
        raise _refusal(log, doubts)
    return unread


def _is_set_aside(heading: str, doubt: Doubt, layout: Layout) -> bool:
    roles = [role for _, role in layout.roles_of(heading)]
    roles += {"cards": ["cards"], "winners": ["winner"], "amounts": ["payout"]}.get(doubt.holds, [])
    return bool(layout.skips(heading)) or any(is_left_out(role, layout.choices) for role in roles)


def _refusal(log: Log, doubts: list[Doubt]) -> InputError:
    first = doubts[0]
    if first.holds in ("sheet", "table", "JSON path"):
        others = listed(each.what for each in doubts if each.holds == first.holds)
        cause = f"there is more game data than would be checked, in {others}."
        fix = Phrase(
            "Audit one at a time, as with {rows:{}}, or set one aside with {skip:NAME}. Bets that"
            " stand apart from their coups must be exported with them.",
            log.part or first.name,
        )
        return InputError(Phrase("{} {}", cause, fix))
    said = (
        each.what if each.holds == "rows" else f"{each.what} ({each.holds})" for each in doubts[:8]
    )
    fix = Phrase(
        "Name a column with {columns:ROLE=HEADING}, or set it aside, as with {skip:{}}.", first.name
    )
    if first.holds == "winners":
        fix = Phrase("{} If they are codes, say what each means with {winners:CODES}.", fix)
    if first.holds == "rows":
        fix = Phrase("Mend the file or its reading, or set them aside with {skip:{}}.", first.name)
    guess = tuple(dict.fromkeys(option for each in doubts for option in each.guess))
    return log.refusal(f"game data would go unchecked: {'; '.join(said)}.", fix, guess)


def _refuse_a_tally(log: Log, layout: Layout) -> None:
    only_winners = not log.fields["player"].any() and "player_total" not in log.fields
    if not only_winners or "winner" not in log.columns or "winner" in layout.choices:
        return
    samples = (cells.values() for name, cells in log.unused.items() if not layout.skips(name))
    has_figures = "bet" not in log.fields and any(
        most(_is_figure, cells) for cells in samples if cells
    )
    winners = log.fields["winner"][:SAMPLE_ROWS].tolist()
    if has_figures and winners[1:] and is_tally([OUTCOMES[each] for each in winners]):
        raise log.refusal(
            "it is a tally, with a row for each outcome, and no log of coups.",
            Phrase(
                "Give a row for each coup; if these are coups, insist with {columns:winner={}}.",
                log.columns["winner"],
            ),
        )


def _is_figure(cell: str) -> bool:
    return is_amount(cell.replace("%", ""))


def _unchecked_roles(settlement: Settlement, layout: Layout) -> Iterator[Doubt]:
    """Columns that were read, with nothing to hold them against."""
    book = settlement.book
    is_waived = any(is_left_out(role, layout.choices) for role in book.missing)
    for role, heading in book.log.columns.items():
        is_paid = role in (*AMOUNTS, *BALANCES) or role.startswith(PAYOUT_ON)
        if role.endswith("_total") and not book.coups.has_totals.any():
            holds, blank = "totals, with no cards or other total to check them by", BLANK
        elif is_paid and book.missing and not is_waived:
            holds, blank = f"amounts, with no {listed(book.missing, 'or')} to check by", NO_AMOUNT
        elif role in BALANCES and not book.missing and "balance" not in settlement.roles_checked:
            holds = "a balance that does not follow most of the bets; if it is several bettors',"
            holds, blank = f"{holds} name the seat", NO_AMOUNT
        else:
            continue
        if (book.log.fields[role] != blank).any():
            yield Doubt(f"the column {quoted(heading)}", heading, holds)

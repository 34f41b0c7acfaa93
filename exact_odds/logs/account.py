"""Makes sure that all the game data in a file was read or set aside, or else refuses the log.

Game data is cards, totals, winners, bets, stakes, payouts and balances. What merely follows from
those, such as a margin or the same amount in another currency, is listed and blocks nothing.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from exact_odds.errors import InputError, Problem, Suggested
from exact_odds.game.game import HANDS
from exact_odds.logs.cells import BLANK, NO_AMOUNT, UNIT, as_floats
from exact_odds.logs.columns import TOTALS
from exact_odds.logs.contents import is_amount, is_tally, naming
from exact_odds.logs.coups import keeps_to
from exact_odds.logs.entries import FEWEST_TO_DOUBT
from exact_odds.logs.headings import AMOUNTS, BALANCES, PAYOUT_ON
from exact_odds.logs.layout import Layout
from exact_odds.logs.order import like_above
from exact_odds.logs.settlement import Settlement
from exact_odds.logs.table import Column, Table
from exact_odds.logs.unread import UnreadColumns, role_by
from exact_odds.logs.wagers import Book
from exact_odds.numeric import Array
from exact_odds.wording import Phrase, Text, listed, named, quoted, suggestion

SET_ASIDE = "it was set aside"
_NO_GAME_DATA = "it shows no game data of its own"
_MOST_LISTED = 40


@dataclass(frozen=True)
class Unread:
    what: str
    why: str


def refusal(table: Table, way_on: Text, cause: Text, suggested: Suggested = ()) -> InputError:
    """Build the error that refuses a log: the fix, the cause, and then the first row as found.

    The fix is the `suggested` options, which are known to read the log, or else `way_on`.
    """
    row = next((row for row in table.only(slice(20)).rows() if any(row)), [])
    cells = [*row, *[""] * len(table.header)]
    names = map(table.name_of, range(len(table.header)))
    samples = [f"{quoted(name)} ({cells[at][:20]!r})" for at, name in enumerate(names)]
    if len(samples) > _MOST_LISTED:
        samples[_MOST_LISTED:] = [f"{len(samples) - _MOST_LISTED} more"]
    shown = f"its columns and first row are {listed(samples) or 'empty'}"
    text = Phrase("{} Read as {}, {}.", cause, table.origin.format, shown)
    if suggested:
        return InputError(Problem(text, suggested=suggested))
    if table.origin.format.startswith("JSON"):
        way_on = Phrase("{}, or reshape it with {select:EXPRESSION}", way_on)
    return InputError.phrased("{}: {}", way_on, text)


def account(table: Table, unused: UnreadColumns, guessed: Suggested) -> list[Unread]:
    """List what was not read, and why. Refuse the log if game data would go unchecked."""
    settlement, columns, held = unused.settlement, unused.all_columns, unused.held
    origin, layout = unused.entries.origin, unused.layout
    names = [*columns, *(leftover.name for leftover in origin.leftovers), *origin.passed_over]
    if unknown := set(layout.skip).difference(*map(layout.skips, names)):
        fix = suggestion(min(unknown), dict.fromkeys([*table.header, *names]))
        cause = f"there is no {quoted(min(unknown))} to set aside. {fix}"
        raise InputError(cause).at(named("skip"))
    _refuse_a_tally(table, settlement.book, columns)
    _refuse_repeated_coups(table, settlement.book)
    _refuse_payouts_of_some_bets(table, settlement.book)
    parts: dict[str, str] = {}
    unread, unchecked = [], dict(_unchecked_roles(settlement))
    for (kind, name, is_game_data), line in origin.leftovers.items():
        names_by_kind = {"rows": f"{name}, from line {line}", "selection": name}
        what = names_by_kind.get(kind, f"the {kind} {quoted(name)}")
        is_chosen_against = kind == "selection" or (kind != "rows" and layout.rows is not None)
        if is_game_data and not (layout.skips(name) or is_chosen_against):
            missed = unchecked if kind == "rows" else parts
            missed[name] = what if name else "the JSON around the coups"
        elif name:
            unread.append(Unread(what, SET_ASIDE if is_game_data else _NO_GAME_DATA))
    for name in columns:
        roles = dict(layout.roles_of(name)).values()
        has_data = name in held or layout.skips(name) or any(map(layout.leaves_out, roles))
        if columns[name].tally or name in table.header:
            why = SET_ASIDE if has_data else _NO_GAME_DATA
            unread.append(Unread(f"the column {quoted(name)}", why))
        if name in held and not unused.is_set_aside(name):
            unchecked[name] = f"the column {quoted(name)} ({held[name].what})"
    if parts:
        part = origin.part or next(iter(parts))
        advice = "read one part, as with {rows:{}}, or set the others aside with {skip:NAME}"
        cause = (
            f"there is more game data than would be checked, in {listed(parts.values())}. Bets that"
            " stand apart from their coups must be exported with them."
        )
        suggested = (("rows", part), *guessed) if guessed and not unchecked else ()
        raise refusal(table, Phrase(advice, part), cause, suggested)
    if unchecked:
        name = next(iter(unchecked))
        holds = held[name].what if name in held else None
        advice = "mend the file, pick out its coups with {pattern}, or set rows aside with"
        if name in table.header or name in columns:
            advice = "name each column with {columns:{1}=HEADING}, or set it aside, as with"
        role = {"cards": layout.game.hands[0], "seat or table ids": "seat"}.get(holds or "", "ROLE")
        way_on = Phrase(advice + " {skip:{0}}", name, role)
        if holds == "winners":
            way_on = Phrase("{}, and say what any codes mean with {winners:CODES}", way_on)
        cause = f"game data would go unchecked: {'; '.join([*unchecked.values()][:8])}."
        raise refusal(table, way_on, cause)
    return unread


def _refuse_a_tally(table: Table, book: Book, columns: Mapping[str, Column]) -> None:
    fields, layout = book.fields, book.layout
    only_winners = "winner" in book.entries.columns and not book.coups.has_totals.any()
    if not only_winners or "winner" in layout.columns or "bet" in fields or len(fields["line"]) < 2:
        return
    shown = (column for name, column in columns.items() if not layout.skips(name))
    shares = (column.share(lambda cell: is_amount(cell.replace("%", ""))) for column in shown)
    has_figures = any(share >= 0.5 for share in shares)
    if has_figures and len(fields["line"]) <= 60 and is_tally(fields["winner"].tolist()):
        heading = book.entries.columns["winner"]
        way_on = Phrase("give a row for each coup, or insist with {columns:winner={}}", heading)
        raise refusal(table, way_on, "it is a tally of the outcomes, not a log of coups.")


def _refuse_repeated_coups(table: Table, book: Book) -> None:
    """Refuse bets with no cards or ids to join them, if winners repeat far beyond chance."""
    coups, is_waived = book.coups, book.layout.leaves_out("coup")
    has_only_winners = book.entries.shows_coups and not coups.has_totals.any()
    if not has_only_winners or "coup" in book.fields or "bet" in book.missing or is_waived:
        return
    winners = coups.outcome[coups.is_new]
    by_chance = ((np.bincount(winners) / len(winners)) ** 2).sum()
    if like_above(winners).mean() > by_chance + 2 / np.sqrt(len(winners)):  # 4 standard errors
        way_on = Phrase(
            "name a column that a coup's rows share with {columns:coup=HEADING}, or the bettors"
            " with {columns:seat=HEADING}; if each row is a coup, say {columns:coup=}"
        )
        raise refusal(table, way_on, "winners repeat so often that a coup seems to have many rows.")


def _refuse_payouts_of_some_bets(table: Table, book: Book) -> None:
    """Refuse a log in which only some bets have a column of payouts, since all are added up."""
    columns = book.entries.columns
    paid = [role.removeprefix(PAYOUT_ON) for role in columns if role.startswith(PAYOUT_ON)]
    others = [bet.key for bet in book.wagers if len(bet.rows) and bet.key not in paid]
    if paid and others:
        way_on = Phrase(
            "give each bet its own row; or add {skip:{}}, and if the other amounts leave that bet"
            " out, skip its stakes too",
            columns[PAYOUT_ON + paid[0]],
        )
        cause = f"there is a column of payouts for {listed(paid)}, but none for {others[0]} alone."
        raise refusal(table, way_on, cause)


def _unchecked_roles(settlement: Settlement) -> Iterator[tuple[str, str]]:
    """Yield the heading and a description of each column that was read but cannot be checked."""
    book = settlement.book
    is_waived = any(map(book.layout.leaves_out, book.missing))
    for role, heading in book.entries.columns.items() if book.entries.shows_coups else ():
        is_paid = role in (*AMOUNTS, *BALANCES) or role.startswith(PAYOUT_ON)
        if role in TOTALS and not book.coups.has_totals.any():
            holds, blank = "totals, with no cards or other total to check them by", BLANK
        elif is_paid and book.missing and not is_waived:
            holds, blank = f"amounts, with no {listed(book.missing, 'or')} to check by", NO_AMOUNT
        elif role in BALANCES and not book.missing and "balance" not in settlement.roles_checked:
            holds = "a balance that does not follow most of the bets; if it is several bettors',"
            holds, blank = f"{holds} name the seat", NO_AMOUNT
        else:
            continue
        if (book.fields[role] != blank).any():
            yield heading, f"the column {quoted(heading)} ({holds})"


class Agreement(NamedTuple):
    """A comparison, row by row, of the columns of some roles with the rest of the log."""

    roles: list[str]
    kind: str  # the kind of fault that a disagreement would be
    rows: Array  # by row: whether it can be checked
    wrong: Array  # by row: whether it disagrees
    what: str = "rows"  # what a message calls those rows


def agreements(settlement: Settlement) -> Iterator[Agreement]:
    book, coups, fields = settlement.book, settlement.book.coups, settlement.book.fields
    dealt = coups.has_cards & coups.starts_record
    if coups.game.draws and (coups.player.drew | coups.banker.drew).any():
        of_hands = [role for role in book.entries.columns if role.startswith((*HANDS, "cards"))]
        cards = [role for role in of_hands if role not in TOTALS]
        yield Agreement(cards, "draws", dealt, ~keeps_to(coups.tableau, coups.player, coups.banker))
    for role, hand in zip(TOTALS, coups.hands.values(), strict=True):
        if role in fields:
            rows = dealt & (fields[role] != BLANK)
            yield Agreement([role], "wrong-total", rows, fields[role] % 10 != hand.total)
    if "winner" in book.entries.columns:
        rows = coups.has_totals & coups.starts_record & (fields["winner"] != BLANK)
        yield Agreement(["winner"], "wrong-winner", rows, coups.logged_outcome != coups.outcome)
    for role, wrong in settlement.unexplained.items():
        if role != "balance" or role in book.layout.columns:  # or it was judged by its fit
            yield Agreement([role], "wrong-payout", book.checked & (settlement.staked > 0), wrong)
            # Losses are under half of all bets, and many logs write them as 0, or with no sign.
            losses = book.checked & settlement.lost
            yield Agreement([role], "wrong-payout", losses, wrong, "losing bets")


def refuse_a_misreading(table: Table, settlement: Settlement, layout: Layout) -> None:
    """Refuse a log in which most rows have one unexplained fault, since it was likely misread.

    If the user's own `layout` names the column at fault, only warn.
    """
    book, coups, warned = settlement.book, settlement.book.coups, set()
    ended = coups.has_cards & (np.maximum(coups.player.initial, coups.banker.initial) >= 8)
    hands = coups.hands.values()
    all_drew = coups.game.draws and all(hand.drew[coups.has_cards].all() for hand in hands)
    if all_drew and ended.sum() > 2 and not any(hand.values[2, ended].any() for hand in hands):
        cause = (
            "every hand has a third card, and after each natural it is worth 0, so one spelling"
            " seems to mean both a ten-value card and no card."
        )
        raise refusal(table, "leave the third card out when a hand stands", cause)
    for roles, kind, rows, wrong, what in agreements(settlement):
        faulty, checked = int((wrong & rows).sum()), int(rows.sum())
        if checked < FEWEST_TO_DOUBT or 2 * faulty <= checked or roles[0] in warned:
            continue
        reading = listed(f"{quoted(book.entries.columns[role])} as {role}" for role in roles)
        cause = f"with {reading}, {faulty:,} of {checked:,} {what} are at fault ({kind})."
        is_named = layout.columns.keys() & {*roles} and not layout.card_numbers
        if layout.pattern or is_named or (kind == "wrong-payout" and layout.leaves_out("stake")):
            book.warn(f"{cause} Check that reading{_note_if_swapped(book)}.")
            warned.add(roles[0])
            continue
        role = "payout" if roles[0].startswith(PAYOUT_ON) else roles[0]
        heading = book.entries.columns[roles[0]]
        suggested: Suggested = ()
        way_on = Phrase(
            "name another column with {columns:{0}=HEADING}, leave this out with {columns:{0}=}, or"
            " insist with {columns:{0}={1}}",
            role,
            heading,
        )
        if layout.card_numbers:
            example = named("card_numbers", "0 2-A cdhs")
            way_on = Phrase("check the first number and the order of ranks, as in {}", example)
        if role == "profit":
            way_on = Phrase("{}; if it shows a loss as 0, say {columns:payout={}}", way_on, heading)
        could_be_balance = role in AMOUNTS and "balance" not in book.fields
        stakes = settlement.staked / UNIT
        if could_be_balance and role_by(stakes, as_floats(book.fields[roles[0]])) == "balance":
            cause, suggested = f"{cause} It is a running total.", (naming("balance", heading),)
        cause += f" That is likelier a wrong reading than a wrong game{_note_if_swapped(book)}."
        raise refusal(table, way_on, cause, suggested)


def _note_if_swapped(book: Book) -> str:
    """Return a clause for a message if the log fits with the two hands exchanged, or else ""."""
    coups, names_winners = book.coups, "winner" in book.fields
    shows_sides = names_winners or coups.has_cards.any()
    if not (coups.game.draws and coups.has_totals.any() and shows_sides):
        return ""
    fits = (coups.logged_outcome == np.array([1, 0, 2])[coups.outcome]) | (not names_winners)
    fits &= keeps_to(coups.tableau, coups.banker, coups.player) | ~coups.has_cards
    mostly_fits = fits[coups.has_totals].mean() > 0.9
    return "; it fits with Player and Banker exchanged" if mostly_fits else ""

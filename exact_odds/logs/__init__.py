"""Turns any file or frame into one typed `Log`, for every question that takes one.

The steps are a `Table` of text; a role for each column; `Entries`, which are typed and in order; a
`Book` of the bets on each coup; and a `Settlement`, which holds what was paid against what was due.
`account` then makes sure that no game data was left unread.
"""

from collections.abc import Iterable
from typing import NamedTuple

from exact_odds.errors import InputError, NoEffectWarning, Suggested, warn
from exact_odds.logs.account import (
    SET_ASIDE,
    Unread,
    account,
    agreements,
    refusal,
    refuse_a_misreading,
)
from exact_odds.logs.cells import read_codes
from exact_odds.logs.columns import Places, find_columns, has_cards, has_results
from exact_odds.logs.contents import guess_coups
from exact_odds.logs.entries import Entries, UnreadableError, without_a_summary
from exact_odds.logs.files import LogSource, about_log, table_in
from exact_odds.logs.hands import read_order
from exact_odds.logs.headings import FLAGS, compact, read_choices
from exact_odds.logs.layout import Layout
from exact_odds.logs.log import Log, reading_of
from exact_odds.logs.options import ReadingOptions, layout_of
from exact_odds.logs.order import unknown_order
from exact_odds.logs.settlement import Settlement
from exact_odds.logs.table import SHOE_TO_A_LINE, Column, Table
from exact_odds.logs.texts import with_a_row_a_winner
from exact_odds.logs.unread import UnreadColumns, result_in
from exact_odds.logs.wagers import Book
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.wording import Phrase, listed, named, quoted

_MOST_ROUNDS = 4  # the cards show which column has the winners, and those which has the amounts
# Much hangs on these, so a guess at them is offered, and never just taken.
_NEVER_GUESSED = {"cards", "player", "player_1", "coups"}


class _Attempt(NamedTuple):
    settlement: Settlement
    columns: dict[str, Column]  # those that have no role
    unread: UnreadColumns
    guessed: Suggested  # options that the cells suggested
    unreadable: InputError | None  # why the headings alone would not do


class Reader:
    """Reads the file once. `places` has the roles that are known so far, even after a refusal."""

    def __init__(
        self,
        source: LogSource,
        reading: ReadingOptions,
        assumptions: Assumptions,
        needs_coups: bool,
    ) -> None:
        self.layout, self.assumptions = layout_of(reading, assumptions), assumptions
        self.needs_coups, self.source = needs_coups, source
        self.table = without_a_summary(table_in(source, self.layout))
        self.places: Places = {}
        self._uses_a_code = False

    def log(self) -> Log:
        with about_log(self.source):
            return self._log()

    def _log(self) -> Log:
        settlement, columns, unread, guessed, unreadable = self._guessing()
        entries = settlement.book.entries
        if unread.might_number_coups and not self.layout.order:
            column = quoted(unread.might_number_coups)
            entries.order_doubt = f"the column {column} could number its coups in another order"
        if entries.order_doubt and settlement.has_a_doubtful_balance:
            raise unknown_order(entries.order_doubt)
        not_read = account(self.table, settlement, columns, unread.held, guessed)
        refuse_a_misreading(self.table, settlement, self.layout)
        # Much may hang on a guess, so a doubtful one is only offered, with the refusal.
        if error := unreadable or self._doubt_of_guesses(settlement):
            raise refusal(self.table, "", error.problem.text, guessed)
        self._note_idle_options(settlement, not_read)
        unused = [name for name in columns if name in self.table.header]
        reading = reading_of(settlement, self.table, unused)
        return Log(settlement, reading, not_read, unread.findings, unread.might_name_bettors)

    def _guessing(self) -> _Attempt:
        """Read the log by its headings, and again while its other columns suggest more roles."""
        guessed: Suggested = ()
        unreadable: InputError | None = None
        for _ in range(_MOST_ROUNDS):
            layout = _with(self.layout, guessed)
            try:
                settlement, columns = self._settled(layout)
            except UnreadableError as error:
                unreadable = unreadable or error
                if not (guess := self._guess_at_coups(guessed)):
                    break
            else:
                kept = {name: column for name, column in columns.items() if not layout.skips(name)}
                unread = UnreadColumns(kept, settlement)
                if not (guess := _new_options(guessed, unread.guesses(), layout)):
                    return _Attempt(settlement, columns, unread, guessed, unreadable)
            guessed += guess
        raise self._unreadable(unreadable or InputError("its columns cannot be told apart."))

    def _settled(self, layout: Layout) -> tuple[Settlement, dict[str, Column]]:
        """The log in one reading; and, in the same order, the columns which that leaves unread."""
        table, places = self.table, find_columns(self.table, layout)
        self.places = places
        self._check(places, layout)
        if "winners" in places:
            table = with_a_row_a_winner(table, layout, places["winners"])
        entries = Entries(table, places, layout)
        self._uses_a_code = self._has_a_code(table, places)
        if {*places.values()} == {*range(len(table.header))} and "time" not in places:
            self.table = table = self.table.head()  # no other reading will be tried
        if not entries.put_in_order() and "time" not in layout.columns:
            for role in places.keys() & {"date", "time"}:
                del places[role], entries.columns[role]
        unread = {
            table.name_of(place): column.only(entries.fields["listed"])
            for place, column in enumerate(table.columns)
            if place not in places.values()
        }
        return Settlement(Book(entries, self.assumptions)), unread

    def _check(self, places: Places, layout: Layout) -> None:
        texts = {
            compact(text)
            for column in self.table.columns[:100]
            if len(column.tally) < 20
            for text in column.tally
        }
        texts |= set(map(compact, self.table.header))
        hands = [texts & {hand, f"{hand}card", f"{hand}hand"} for hand in ("dragon", "tiger")]
        if layout.game.draws and all(hands) and not any("banker" in text for text in texts):
            raise InputError.phrased("add {game:dragon-tiger}: it is a log of Dragon Tiger.")
        if ("cards" in places) != bool(layout.card_order):
            raise InputError.phrased(
                "{card_order} and the role cards go together, as in {columns:cards=HEADING}"
                " {card_order:P1 B1 P2 B2 P3 B3}."
            )
        if places.keys() & FLAGS and not places.keys() >= {*FLAGS[:2]}:
            raise InputError.phrased(
                "name both with {columns}: player_wins and banker_wins go together."
            )
        names_winners = places.keys() & {"winner", "winners", *FLAGS}
        if has_cards(places) or (has_results(places) if layout.game.draws else names_winners):
            if "coups" in places:
                advice = "drop {columns:coups={}}: a log that shows its coups is no tally."
                raise InputError.phrased(advice, layout.columns["coups"])
        elif self.needs_coups or not ("coups" in places or {"bet", "stake"} <= places.keys()):
            raise UnreadableError(self._what_it_lacks())
        else:
            for place, heading in enumerate(self.table.header):
                is_free = place not in places.values() and not layout.skips(heading)
                if is_free and compact(heading) == "name":
                    places.setdefault("seat", place)

    def _what_it_lacks(self) -> str:
        if not self.layout.game.draws:
            return f"it shows no cards or winners of {self.layout.game.name}."
        for place, column in enumerate(self.table.columns):
            if column.share(result_in) > 0.5:
                return (
                    "it shows no cards, totals or winners. WIN and LOSE, under"
                    f" {quoted(self.table.name_of(place))}, do not name a winner."
                )
        return "it shows no cards, totals or winners."

    def _guess_at_coups(self, guessed: Suggested) -> Suggested:
        table, layout = self.table, self.layout
        if guessed or not len(table.lines) or not layout.game.draws:
            return ()
        columns = {table.name_of(place): column for place, column in enumerate(table.columns)}
        free = {name: column for name, column in columns.items() if not layout.skips(name)}
        return _new_options((), guess_coups(free, len(table.lines), layout.tableau), layout)

    def _unreadable(self, error: InputError) -> InputError:
        way_on = Phrase(
            "name its columns, by heading or number, with {columns:{}=HEADING} and so on; say what"
            " any codes mean with {winners} or {card_numbers}; for free text use {pattern}",
            self.layout.game.hands[0],
        )
        return refusal(self.table, way_on, error.problem.text)

    def _doubt_of_guesses(self, settlement: Settlement) -> InputError | None:
        """A role that was guessed from the cells alone stands only if its column has no fault."""
        layout = settlement.book.entries.layout
        roles = layout.columns.keys() - self.layout.columns.keys()
        wrong = {
            role
            for each in agreements(settlement)
            if (each.wrong & each.rows).any()
            for role in each.roles
        }
        wrong |= {role for role, rows in settlement.wrong.items() if rows.any()}
        wrong |= {"bet", "stake"} if any(len(each.rows) for each in settlement.findings) else set()
        if not roles & (wrong | _NEVER_GUESSED) and layout.winners == self.layout.winners:
            return None
        headings = listed(quoted(layout.columns[role]) for role in layout.columns if role in roles)
        return InputError(f"there seems to be game data in {headings}, which would go unchecked.")

    def _has_a_code(self, table: Table, places: Places) -> bool:
        """Whether any of the user's codes for winners may be in use."""
        if (
            "winners" in places or table.origin.format == SHOE_TO_A_LINE
        ):  # they were read on the way
            return True
        cells = table.columns[places["winner"]].tally if "winner" in places else ()
        return any(cell.strip().lower() in self.layout.winners for cell in cells)

    def _note_idle_options(self, settlement: Settlement, unread: list[Unread]) -> None:
        layout, book = self.layout, settlement.book
        idle = {
            "winners": layout.winners and not self._uses_a_code,
            "card_numbers": layout.card_numbers and not book.coups.has_cards.any(),
            "order": layout.order and not book.entries.shows_coups,
        }
        for keyword in filter(idle.__getitem__, idle):
            book.warn(Phrase("{} has no effect on this log.", named(keyword)), NoEffectWarning)
        known = {*self.table.header, *map(str, range(len(self.table.header) + 1))}
        roles = {role for name in known for _, role in layout.roles_of(name)}
        is_any_set_aside = any(part.why == SET_ASIDE for part in unread)
        for role, heading in layout.columns.items():
            if not heading and not is_any_set_aside and not any(map(layout.leaves_out, roles)):
                no_effect = Phrase("{columns:{}=} has no effect: no heading has that role.", role)
                book.warn(no_effect, NoEffectWarning)


def _new_options(
    guessed: Suggested, options: Iterable[tuple[str, str]], layout: Layout
) -> Suggested:
    """Those that name something not yet named, and no role twice."""
    taken, found = set(layout.columns), []
    for keyword, value in options:
        role = value.partition("=")[0] if keyword == "columns" else keyword
        if role not in taken and (keyword, value) not in guessed:
            taken.add(role)
            found.append((keyword, value))
    return tuple(found)


def _with(layout: Layout, options: Suggested) -> Layout:
    columns = read_choices([value for keyword, value in options if keyword == "columns"])
    others = dict(options)
    card_order = read_order(others["card_order"]) if "card_order" in others else layout.card_order
    return layout._replace(
        columns={**columns, **layout.columns},
        card_order=card_order,
        winners=read_codes(others["winners"]) if "winners" in others else layout.winners,
    )


def read_log(
    source: LogSource,
    reading: ReadingOptions,
    assumptions: Assumptions,
    *,
    needs_coups: bool = True,
) -> Log:
    """Read a log, or refuse it. Unless the question `needs_coups`, a tally of bets will do."""
    log = Reader(source, reading, assumptions, needs_coups).log()
    for warning in log.book.warnings:
        warn(warning.problem, type(warning))
    return log

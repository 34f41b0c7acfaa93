"""Turns any file or frame into one typed `Log`, for every question that takes one.

The file becomes a `Table` of text, and each column is given a role. The rows then become `Entries`,
which are integers in the order of play. A `Book` finds the bets on each coup, and a `Settlement`
compares what was paid with what was due. Last, `account` makes sure that no game data was left
unread.
"""

from exact_odds.errors import InputError, NoEffectWarning, Suggested, warn
from exact_odds.logs.account import account, agreements, refusal, refuse_a_misreading
from exact_odds.logs.cells import read_codes, read_order
from exact_odds.logs.columns import Places, find_columns, has_cards, has_results
from exact_odds.logs.contents import guess_coups, result_in
from exact_odds.logs.entries import Entries, UnreadableError, without_a_summary
from exact_odds.logs.files import LogSource, about_log, table_in
from exact_odds.logs.headings import FLAGS, compact, read_choices
from exact_odds.logs.layout import Layout
from exact_odds.logs.log import HowRead, Log, reading_of
from exact_odds.logs.options import ReadingOptions, layout_of
from exact_odds.logs.order import put_in_order, unknown_order
from exact_odds.logs.settlement import Settlement
from exact_odds.logs.texts import with_a_row_a_winner
from exact_odds.logs.unread import UnreadColumns
from exact_odds.logs.wagers import Book
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.wording import Phrase, listed, named, quoted

_MOST_ROUNDS = 4  # the cards show which column has the winners, and those which has the amounts
# Much depends on these roles, so a guess at one is suggested to the user, and never just used.
_NEVER_GUESSED = {"cards", "player", "player_1", "coups", "deposit"}


class Reader:
    """Reads one log. `places` maps each role found so far to its column, even after a refusal."""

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

    def log(self) -> Log:
        """Make the `Log`, or refuse it if data would go unchecked or the reading is in doubt."""
        with about_log(self.source):
            unread, guessed, unreadable = self._read_with_guesses()
            settlement, entries = unread.settlement, unread.entries
            if not self.layout.order:
                entries.order_doubt = unread.ids.order_doubt() or entries.order_doubt
            if entries.order_doubt and settlement.has_a_doubtful_balance:
                raise unknown_order(entries.order_doubt)
            if settlement.balance_runs_backward and not self.layout.order:
                entries.order_doubt = "its balances follow its bets only from the last to the first"
            not_read = account(self.table, unread, guessed)
            refuse_a_misreading(self.table, settlement, self.layout)
            # Much may depend on a guess, so a doubtful one is only suggested, in the refusal.
            if error := unreadable or self._doubt_of_guesses(settlement):
                raise refusal(self.table, "", error.problem.text, guessed)
        how_read = HowRead(reading_of(unread, self.table), not_read, entries.origin.has_lines)
        log = Log(unread, how_read)
        self._note_idle_options(log)
        return log

    def _read_with_guesses(self) -> tuple[UnreadColumns, Suggested, InputError | None]:
        """Read the log by its headings, and again while its other columns suggest more roles.

        Returns the last reading, the options guessed, and any error that the headings alone gave.
        """
        guessed: Suggested = ()
        unreadable: InputError | None = None
        for _ in range(_MOST_ROUNDS):
            layout = _with_options(self.layout, guessed)
            try:
                unread = self._read_once(layout)
            except UnreadableError as error:
                unreadable = unreadable or error
                if not (guess := self._guess_at_coups(guessed)):
                    break
            else:
                if not (guess := _new_options(guessed, unread.guesses(), layout)):
                    return unread, guessed, unreadable
            guessed += guess
        raise self._with_advice(unreadable or InputError("its columns cannot be told apart."))

    def _read_once(self, layout: Layout) -> UnreadColumns:
        """Read and settle the log with this layout, and judge the columns that are left."""
        table, places = self.table, find_columns(self.table, layout)
        self.places = places
        self._check_roles(places, layout)
        if "winners" in places:
            table = with_a_row_a_winner(table, layout, places["winners"])
        entries = Entries(table, places, layout)
        if {*places.values()} == {*range(len(table.header))} and "time" not in places:
            self.table = table = self.table.head()  # no other reading will be tried
        dated = [role for role in ("date", "time") if role in places]
        times = [table.columns[places[role]].only(entries.fields["listed"]) for role in dated]
        moved, entries.order_doubt = put_in_order(entries.fields, times, layout.order)
        if not moved and "time" not in layout.columns:
            for role in dated:
                del places[role], entries.columns[role]
        unread = {
            table.name_of(place): column.only(entries.fields["listed"])
            for place, column in enumerate(table.columns)
            if place not in places.values()
        }
        return UnreadColumns(unread, Settlement(Book(entries, self.assumptions)))

    def _check_roles(self, places: Places, layout: Layout) -> None:
        of_few_texts = (column for column in self.table.columns[:100] if len(column.tally) < 20)
        texts = {compact(text) for column in of_few_texts for text in column.tally}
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
            advice = "name both with {columns}: player_wins and banker_wins go together."
            raise InputError.phrased(advice)
        names_winners = places.keys() & {"winner", "winners", *FLAGS}
        if has_cards(places) or (has_results(places) if layout.game.draws else names_winners):
            if "coups" in places:
                advice = "drop {columns:coups={}}: this log shows each coup, so it is not a tally."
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
        lack = "it shows no cards, totals or winners."
        for place, column in enumerate(self.table.columns):
            if column.share(result_in) > 0.5:
                heading = quoted(self.table.name_of(place))
                only_luck = "Only luck can do without one."
                return f"{lack} WIN and LOSE, under {heading}, do not name a winner. {only_luck}"
        return lack

    def _guess_at_coups(self, guessed: Suggested) -> Suggested:
        table, layout = self.table, self.layout
        if guessed or not len(table.lines) or not layout.game.draws:
            return ()
        columns = {table.name_of(place): column for place, column in enumerate(table.columns)}
        taken = {*filter(layout.skips, columns), *layout.columns.values()}
        free = {name: column for name, column in columns.items() if name not in taken}
        return _new_options((), guess_coups(free, len(table.lines), layout.tableau), layout)

    def _with_advice(self, error: InputError) -> InputError:
        way_on = Phrase(
            "name its columns, by heading or number, with {columns:{}=HEADING} and so on; say what"
            " any codes mean with {winners} or {card_numbers}; for free text use {pattern}",
            self.layout.game.hands[0],
        )
        if has_cards(self.places) or has_results(self.places):
            way_on = Phrase("mend the rows as follows, or if they were misread, {}", way_on)
        return refusal(self.table, way_on, error.problem.text)

    def _doubt_of_guesses(self, settlement: Settlement) -> InputError | None:
        """Return an error if a guessed role is too important to guess, or shows any fault."""
        layout = settlement.book.layout
        roles = layout.columns.keys() - self.layout.columns.keys()
        failed = (check for check in agreements(settlement) if (check.wrong & check.rows).any())
        wrong = {role for check in failed for role in check.roles}
        wrong |= {role for role, rows in settlement.wrong.items() if rows.any()}
        if any(len(finding.rows) for finding in settlement.findings):
            wrong |= {"bet", "stake"}
        if not roles & (wrong | _NEVER_GUESSED) and layout.winners == self.layout.winners:
            return None
        headings = listed(quoted(layout.columns[role]) for role in layout.columns if role in roles)
        return InputError(f"there seems to be game data in {headings}, which would go unchecked.")

    def _note_idle_options(self, log: Log) -> None:
        layout, book = self.layout, log.book
        idle = {
            "winners": layout.winners and not book.entries.uses_a_code,
            "card_numbers": layout.card_numbers and not book.coups.has_cards.any(),
            "order": layout.order and not book.entries.shows_coups,
        }
        for keyword in filter(idle.__getitem__, idle):
            book.warn(Phrase("{} has no effect on this log.", named(keyword)), NoEffectWarning)
        known = {*self.table.header, *map(str, range(len(self.table.header) + 1))}
        roles = {role for name in known for _, role in layout.roles_of(name)}
        is_any_left_out = log.how_read.set_aside() or any(map(layout.leaves_out, roles))
        for role, heading in layout.columns.items():
            is_a_waiver = role == "coup" and not book.coups.has_totals.any()  # in `account`
            if not heading and not is_any_left_out and not is_a_waiver:
                no_effect = Phrase("{columns:{}=} has no effect: no heading has that role.", role)
                book.warn(no_effect, NoEffectWarning)


def _new_options(guessed: Suggested, options: Suggested, layout: Layout) -> Suggested:
    """Keep the options that were not guessed before, and at most one for each free role."""
    taken, new = set(layout.columns), []
    for keyword, value in options:
        role = value.partition("=")[0] if keyword == "columns" else keyword
        if role not in taken and (keyword, value) not in guessed:
            taken.add(role)
            new.append((keyword, value))
    return tuple(new)


def _with_options(layout: Layout, options: Suggested) -> Layout:
    columns = read_choices([value for keyword, value in options if keyword == "columns"])
    others = dict(options)
    card_order = read_order(others["card_order"]) if "card_order" in others else layout.card_order
    return layout._replace(
        columns={**columns, **layout.columns},
        card_order=card_order,
        winners=read_codes(others["winners"]) if "winners" in others else layout.winners,
    )


def read_log(
    source: LogSource, reading: ReadingOptions, assumptions: Assumptions, needs_coups: bool = True
) -> Log:
    """Read a log, or refuse it. Unless the question `needs_coups`, a tally of bets will do."""
    log = Reader(source, reading, assumptions, needs_coups).log()
    for warning in log.book.warnings:
        warn(warning.problem, type(warning))
    return log

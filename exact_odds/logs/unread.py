"""Judges whether each column that has no role holds game data, by comparing it with the coups."""

import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import islice
from math import nan, sqrt

import numpy as np

from exact_odds.errors import Suggested
from exact_odds.game.game import OUTCOMES
from exact_odds.logs.balances import ways_to_follow
from exact_odds.logs.cells import BLANK, UNIT, as_floats, cards_in, is_blank, score_in
from exact_odds.logs.contents import (
    Held,
    card_count,
    content_of,
    guess_cards,
    naming,
    number_in,
    numbers_in,
    result_in,
)
from exact_odds.logs.coups import winners
from exact_odds.logs.entries import FEWEST_TO_DOUBT
from exact_odds.logs.findings import Finding
from exact_odds.logs.headings import compact, could_be, is_money
from exact_odds.logs.identities import Identities
from exact_odds.logs.settlement import Settlement
from exact_odds.logs.table import Column, spread
from exact_odds.logs.wagers import Book, or_zero
from exact_odds.numeric import Array
from exact_odds.reading.tables import words_of
from exact_odds.wording import quoted

_CLOSE = 0.7  # the share of rows on which a column must fit a role to be taken for it
_SAMPLE_ROWS = 2_000  # rows, on which a role is tried first
_NET_MULTIPLES, _RETURN_MULTIPLES = (0.95, 1, 8), (1, 1.95, 2, 9)  # main bets, unsigned
_SO_MANY_COUPS = re.compile(r"\s*[\d,]+ ?(hand|coup|round)s?\s*", re.I)
_MULTIPLE = re.compile(r"\s*([\d.,]+ ?[x\xd7]|[x\xd7] ?[\d.,]+)\s*", re.I)
_WITH_A_UNIT = re.compile(r"\D{,8}\d[\d., ]{,30}\D{,10}")
_MOST_LABELS = 12
_MONEY_WORDS = {"bet", "stake", "wager", "payout", "paid", "profit", "winnings", "balance"}
_ROLE_OF = {"cards": "cards", "winners": "winner", "amounts": "payout", "fees": "commission"}
_PURSE_WORDS = {"chips", "coins", "cash", "money", "purse"}
_SUMMARY_WORDS = {
    *("total", "sum", "cum", "cumulative", "running", "max", "min", "avg", "average", "peak"),
    *("limit", "count", "id", "no", "number", "next", "last", "base", "rate", "odds"),
}


def _share(holds: Array, values: Array) -> float:
    """Count the rows where `holds` is true, as a share of those where `values` is a number."""
    return float(holds.sum() / max(np.isfinite(values).sum(), 1))


def fits(amounts: Array, stakes: Array, multiples: Sequence[float] = _NET_MULTIPLES) -> Array:
    """Tell for each row whether the amount is 0, or a main bet's usual multiple of the stake."""
    ratios = abs(amounts) / np.where(stakes > 0, stakes, nan)
    is_a_multiple = np.isclose(ratios[:, None], multiples, atol=0.002).any(axis=1)
    return np.asarray((amounts == 0) | is_a_multiple)


def role_by(stakes: Array, values: Array) -> str | None:
    """Guess whether values are the profit, payout, returned or balance for these stakes."""
    some = spread(len(values), _SAMPLE_ROWS)

    def mostly(fitting: Array, amounts: Array) -> bool:
        not_just_zeros = _share(fitting & (amounts != 0), amounts) > 0.2
        return not_just_zeros and _share(fitting, amounts) >= _CLOSE

    amounts, staked, least = values[some], stakes[some], np.nanmin(values)
    if least <= 0 and mostly(fits(amounts, staked), amounts):
        return "profit" if least < 0 else "payout"
    if least == 0 and mostly(fits(amounts, staked, _RETURN_MULTIPLES), amounts):
        return "returned"
    steps = amounts - values[some - 1]
    is_a_stake = least > 0 and len(np.unique(amounts)) < 4
    follows = mostly(fits(steps, staked) | fits(steps, stakes[some - 1]), steps)
    return "balance" if follows and not is_a_stake else None


def _is_a_payout_in_words(cell: str) -> bool:
    """Tell whether a cell is like "1.95x" or "You lost $25"."""
    names_a_result = any(result_in(word) for word in words_of(cell[:200]) if word[1:])
    return bool(_MULTIPLE.fullmatch(cell) or (names_a_result and re.search(r"\d", cell)))


def _varies_like_money(values: Array) -> bool:
    """Tell whether values vary like money, and not like flags, small counts, ids or times."""
    values = values[np.isfinite(values)]
    steps = np.diff(values)
    return bool((steps < 0).any() and ((values < 0) | (values > 13) | (values % 1 != 0)).any())


class UnreadColumns:
    """Judges the columns that have no role. `held` has those with game data of their own.

    A column that only repeats who won is checked instead, and its mistakes go in `findings`.
    """

    def __init__(self, columns: Mapping[str, Column], settlement: Settlement) -> None:
        self.settlement, self.book = settlement, settlement.book
        self.entries, self.fields, self.coups = self.book.entries, self.book.fields, self.book.coups
        self.layout, self.all_columns = self.book.layout, columns
        kept = (name for name in columns if not self.layout.skips(name))
        self.columns = {name: columns[name] for name in kept if columns[name].tally}
        self.kinds = {name: content_of(column) for name, column in self.columns.items()}
        self._numeric = [name for name, kind in self.kinds.items() if kind == "numbers"][:20]
        self.findings: list[Finding] = []
        self.ids = Identities(self.book)
        size = len(self.coups.lines)
        cards: Suggested = ()
        might_hold_cards = size >= FEWEST_TO_DOUBT or "cards" in self.kinds.values()
        if might_hold_cards and self.coups.game.draws and not self.coups.has_cards.any():
            cards = guess_cards(self.columns, size, self.coups.tableau)
        of_cards = {value.partition("=")[2] for _, value in cards}
        self.held: dict[str, Held] = {}
        for name, column in self.columns.items():
            if name in of_cards:
                self.held[name] = Held("cards", cards)
            elif held := self.ids.held_in(name, column, self.kinds[name]) or self._judged(name):
                self.held[name] = held
        if (phrases := self.entries.phrases) is not None:
            self._as_scores(self.entries.columns["winner"], phrases.only(self.fields["listed"]))

    def is_set_aside(self, name: str) -> bool:
        """Tell whether the user left out a role that this column of game data could have."""
        roles = [role for _, role in self.layout.roles_of(name)]
        return any(map(self.layout.leaves_out, [*roles, _ROLE_OF.get(self.held[name].what, "")]))

    def guesses(self) -> Suggested:
        """Suggest options to read the columns of game data, unless two could count coups."""
        wanted = (held for name, held in self.held.items() if not self.is_set_aside(name))
        options = tuple(option for held in wanted for option in held.guess)
        return () if sum(value.startswith("coups=") for _, value in options) > 1 else options

    def _judged(self, name: str) -> Held | None:
        kind, column = self.kinds[name], self.columns[name]
        lacks_winners = "winner" not in self.fields
        if kind != "numbers" and column.share(score_in) > 0.5:
            self._as_scores(name, column)
        if not self.entries.shows_coups and column.share(_SO_MANY_COUPS.fullmatch):
            return Held("how many coups each row stands for")
        if kind == "cards":
            return None if self._repeats_the_hands(column) else Held("cards")
        if kind == "sequences":  # beside winners or cards, it is their history
            return Held("winners") if lacks_winners and not self.coups.has_totals.any() else None
        results = set(map(result_in, column.tally))
        if None not in results and any(results):
            return self._as_results(name, column)
        if kind == "sides" or column.share(self.layout.winner_in) >= 0.5 > column.share(card_count):
            return self._as_sides(name, column)
        if column.share(lambda cell: "{" in cell and "banker" in cell.lower()):
            return Held("bets or hands")
        codes = self._winner_codes(column) if lacks_winners and self.entries.shows_coups else None
        if codes is not None:
            return Held("winners", (naming("winner", name), ("winners", codes)) if codes else ())
        is_one_number = kind == "numbers" and len(column.tally) == 1
        is_stuck = is_one_number and column.tally.total() >= FEWEST_TO_DOUBT
        is_headed_so = is_stuck and could_be(name, "winner")
        if lacks_winners and (is_headed_so or compact(name).endswith("winner")):
            return Held("winners")
        if is_stuck and self._should_move(name):
            return Held("amounts that never change")
        lacks_payouts = "profit" in self.book.missing and "bet" not in self.book.missing
        if lacks_payouts and column.share(_is_a_payout_in_words) > 0.5:
            return Held("payouts that are not plain amounts") if self.entries.shows_coups else None
        is_headed_as_money = any(is_money(role) for _, role in self.layout.roles_of(name)[:1])
        is_unsettled = kind is None and not self.settlement.roles_checked
        if is_headed_as_money and is_unsettled and column.share(_WITH_A_UNIT.fullmatch) > 0.5:
            return Held("amounts with text in them; leave only the numbers")
        return (self._as_numbers(name) if kind == "numbers" else None) or self._as_labels(column)

    def _as_labels(self, column: Column) -> Held | None:
        """Report a column of a few texts that follow from how the bets end, in all but a few rows.

        That needs no knowledge of what the texts mean, so it covers any language or code.
        """
        if not (1 < len(column.tally) <= _MOST_LABELS and self.entries.shows_coups):
            return None
        number_of = {text: number for number, text in enumerate(column.tally, 1)}
        labels = column.each(lambda cell: number_of.get(cell, 0))  # 0 is blank
        ends = [np.int64(1_000 * at) + bet.lines for at, bet in enumerate(self.book.wagers, 1)]
        _, ending = np.unique(self.settlement.summed(ends), return_inverse=True)
        counts = np.zeros((ending.max() + 1, len(number_of) + 1), int)
        np.add.at(counts, (ending, labels), 1)
        strays = (labels != counts.argmax(axis=1)[ending]) & (labels > 0) & self.book.checked
        if not 0 < 20 * strays.sum() <= len(labels) - counts.sum(axis=0).max():
            return None
        line = self.coups.lines[strays].min()
        return Held(f"it follows from how each bet ends, but not on line {line}")

    def _should_move(self, name: str) -> bool:
        """Tell whether a column that repeats one number looks like a stuck payout or balance."""
        if self.book.missing == ["profit"] and not self.columns[name].share(number_in):
            return self.entries.shows_coups
        is_a_purse = set(words_of(name)) <= _PURSE_WORDS
        return bool(self.book.wagers and is_a_purse and "balance" not in self.fields)

    def _add_faults(self, name: str, column: Column, kind: str, there: Array, wrong: Array) -> bool:
        """Record a column's wrong rows as faults and return True, if it is mostly right."""
        share = 1 - wrong.sum() / there.sum()
        if wrong.any() and (share < _CLOSE or (share - 0.5) * sqrt(there.sum()) < 2):
            return False
        rows = np.flatnonzero(wrong)
        cells = dict(zip(rows.tolist(), column.only(rows).cells(), strict=True))
        coups, heading = self.coups, quoted(name)

        def message(row: int) -> str:
            return f"The column {heading} wrongly says {quoted(cells[row])} ({coups.text(row)})."

        self.findings.append(Finding(kind, rows, message))
        return True

    def _as_scores(self, name: str, column: Column) -> None:
        """Check a column whose cells give both totals, in either order, against the coups."""
        scores = column.each(lambda cell: score_in(cell) or [BLANK, BLANK], np.dtype((np.int8, 2)))
        is_score, coups = scores[:, 0] != BLANK, self.coups
        if (there := is_score & coups.has_totals).any():
            totals = np.sort([coups.player.total, coups.banker.total], axis=0)
            wrong = there & (totals != np.sort(scores).T).any(axis=0)
            self._add_faults(name, column, "wrong-total", there, wrong)
        elif is_score.any():  # then they can only confirm the winners
            by_order = (winners(*scores.T[::step]) != coups.outcome for step in (1, -1))
            wrong = is_score & min(by_order, key=np.count_nonzero)
            self._add_faults(name, column, "wrong-winner", is_score, wrong)

    def _as_results(self, name: str, column: Column) -> Held | None:
        """Check a column of WIN and LOSE in rows with one bet, and report it if it does not fit.

        A push may be logged as a push or as a loss.
        """
        coups, settlement, assumed = self.coups, self.settlement, self.book.assumptions
        if "stake" in self.book.missing:  # any stake shows who won
            staked = assumed._replace(terms=assumed.terms._replace(stake=Fraction(1)))
            settlement = Settlement(Book(self.entries, staked))
        book = settlement.book
        if not self.entries.shows_coups or not book.wagers or "pair" in words_of(name):
            return None
        said = column.each(lambda cell: nan if is_blank(cell) else result_in(cell), float)
        has_one_bet = settlement.summed([np.ones_like(bet.rows) for bet in book.wagers]) == 1
        if name.rpartition(".")[0] != self.entries.columns.get("bet", "").rpartition(".")[0]:
            has_one_bet &= coups.starts_record & np.roll(coups.starts_record, -1)
        there = np.isfinite(said) & has_one_bet & (coups.logged_outcome == coups.outcome)
        could_say_tie = (said == 0) & (coups.outcome == OUTCOMES.index("tie"))
        is_wrong = ((said > 0) != settlement.won) | ((said == 0) & settlement.lost)
        wrong = there & is_wrong & ~could_say_tie
        tells_wins = 2 * (wrong & settlement.won).sum() <= (there & settlement.won).sum()
        if not wrong.any():
            return None
        if tells_wins and self._add_faults(name, column, "wrong-result", there, wrong):
            return None
        return Held(f"results of bets, and on line {coups.lines[wrong.argmax()]} a wrong one")

    def _as_sides(self, name: str, column: Column) -> Held | None:
        places = {side: place for place, side in enumerate(OUTCOMES)}
        sides = column.each(lambda cell: places.get(self.layout.winner_in(cell) or "", BLANK))
        there = ~column.each(is_blank, bool)
        wrong = there & (sides != self.coups.dealt_outcome)
        if self.entries.shows_coups:
            if "winner" not in self.fields and wrong.sum() <= (1 - _CLOSE) * there.sum():
                return Held("winners", (naming("winner", name),))
            is_telling = there.sum() >= FEWEST_TO_DOUBT or "bet" in self.fields
            wrong &= sides != self.coups.logged_outcome  # or that fault is reported already
            if is_telling and self._add_faults(name, column, "wrong-winner", there, wrong):
                return None
        if "bet" not in self.fields and not self.book.wagers:
            return Held("bets or winners", (naming("bet", name),) if self._stakes else ())
        is_label = len(column.tally) == 1 and "winner" in self.fields  # of a strategy
        return None if is_label else Held("bets or winners")

    def _repeats_the_hands(self, column: Column) -> bool:
        """Tell whether the cards in each cell are among those already read for its coup."""

        def counts(cell: str) -> int:
            if 0 < card_count(cell) < 8:
                return sum(16**card.value for card in cards_in(cell))
            return 0 if is_blank(cell) else 7

        # Each value is counted in four bits, whose top bit shows if its count goes below 0.
        tops = sum(8 * 16**value for value in range(10))
        dealt = sum(
            (16 ** hand.values.astype(np.int64) * (hand.cards > 0)).sum(axis=0)
            for hand in self.coups.hands.values()
        )
        return bool(((dealt + tops - column.each(counts)) & tops == tops).all())

    def _winner_codes(self, column: Column) -> str | None:
        """Work out a column's codes for winners, as in "0=player 1=banker 2=tie".

        Returns None if its cells do not follow the outcome, and "" if they do, but not one for one.
        """
        texts = sorted({text.strip() for text in column.tally})
        if len(texts) > len(OUTCOMES) or column.tally.total() < FEWEST_TO_DOUBT:
            return None
        place_of = {text: place for place, text in enumerate(texts)}
        places = column.each(lambda cell: place_of.get(cell.strip(), BLANK))
        seen = np.zeros((len(texts), len(OUTCOMES)), int)
        np.add.at(seen, (places[places >= 0], self.coups.outcome[places >= 0]), 1)
        meant = seen.argmax(axis=1)
        if not {0, 1} <= {*meant} or seen.max(axis=1).sum() < 0.85 * seen.sum():
            return None
        codes = " ".join(f"{text}={OUTCOMES[at]}" for text, at in zip(texts, meant, strict=True))
        return codes if len(texts) == seen.any(axis=0).sum() else ""

    @cached_property
    def _stakes(self) -> tuple[str, Array] | None:
        """The name and values of the stakes' column, with the name "" if it was read already.

        Otherwise it is an unread column for which another column looks like the payouts, or None.
        """
        if self.book.wagers or "stake" in self.fields:
            return "", (self.settlement.staked if self.book.wagers else self.fields["stake"]) / UNIT
        numbers = {name: numbers_in(self.columns[name]) for name in self._numeric}
        paid = {name: values for name, values in numbers.items() if _varies_like_money(values)}
        paid |= {f"\0{role}": as_floats(amounts) for role, amounts in self.book.amounts.items()}
        for name, stakes in numbers.items():
            others = (paid[other] for other in paid.keys() - {name})
            others = (values for values in others if np.isfinite(values).any())
            if np.nanmin(stakes) > 0 and any(role_by(stakes, values) for values in others):
                return name, stakes
        return None

    def _as_numbers(self, name: str) -> Held | None:
        values, is_settled = numbers_in(self.columns[name]), bool(self.settlement.roles_checked)
        if not np.isfinite(values).any():
            return None
        if not self.entries.shows_coups and self._could_count_coups(values):
            return Held("how many coups each row stands for, perhaps", (naming("coups", name),))
        if not self.entries.shows_coups and self._is_headed_as_a_bet(name):
            return Held("stakes on another bet, perhaps")
        if self.entries.shows_coups and (total := self._total_in(values)):
            role, agrees = total
            if role not in self.fields:
                return Held("totals", (naming(role, name),))
            return None if agrees else Held("totals")
        if self._stakes and self._stakes[0] == name:
            return Held("stakes", (naming("stake", name),))
        if self._are_commissions(values):
            return Held("fees", (naming("commission", name),))
        if self._are_deposits(values):
            return Held("deposits", (naming("deposit", name),))
        copied = self._share_copied(values)
        if copied == 1 and np.isnan(values).mean() > 0.2:  # then a blank may stand for 0
            with_zeros = self._share_copied(np.nan_to_num(values))
            copied = with_zeros if with_zeros > 0.9 else copied
        if copied == 1:
            return None
        if copied > 0.9:
            return Held("amounts or totals that follow from the others, but not in every row")
        is_money_like = _varies_like_money(values)
        if is_money_like and (paid_as := self._paid_as(values)):
            return Held("amounts", () if paid_as in self.fields else (naming(paid_as, name),))
        words = set(words_of(name))
        if words & _MONEY_WORDS and not words & _SUMMARY_WORDS and np.nan_to_num(values).any():
            return Held("amounts")
        if is_settled or not self.entries.shows_coups:
            return None
        might_pay = is_money_like and ("bet" in self.fields or "stake" in self.fields)
        return Held("amounts") if might_pay or np.nanmin(values) < 0 < np.nanmax(values) else None

    def _paid_as(self, values: Array) -> str | None:
        """Guess the role of some amounts, in each order that a bettor's balance may follow."""
        if not self._stakes:
            return None
        stakes, orders = self._stakes[1], ways_to_follow(self.fields)
        roles = (role_by(stakes[order], values[order]) for order, _ in orders)
        return role_by(stakes, values) or next(filter(None, roles), None)

    def _are_deposits(self, values: Array) -> bool:
        """Tell whether the rows that hold an amount are mostly those whose balance is wrong."""
        if "deposit" in self.fields or (wrong := self.settlement.wrong.get("balance")) is None:
            return False
        is_filled = np.nan_to_num(values) != 0
        return bool((wrong & is_filled).sum() > _CLOSE * (wrong | is_filled).sum())

    def _are_commissions(self, values: Array) -> bool:
        if "commission" in self.fields or not self.book.is_logged:
            return False
        logged, due = abs(np.nan_to_num(values)), self.settlement.commission_due() / UNIT
        fitting = np.isclose(logged, due, atol=0.006)[(logged > 0) | (due > 0)]
        return bool(fitting.sum() > _CLOSE * len(fitting))

    def _could_count_coups(self, values: Array) -> bool:
        """Tell whether these values could be the number of coups that each row stands for.

        They cannot if they number the rows, or if the profits are those of single coups.
        """
        are_counts = ((values % 1 == 0) & (values >= 0)).all()
        if not are_counts or could_be(self.entries.columns.get("coups", ""), "coups"):
            return False
        if "profit" in self.fields:
            profits = as_floats(self.fields["profit"])
            if _share(fits(profits, self.settlement.staked / UNIT), profits) >= 0.5:
                return False
        return len(values) < 2 or not (np.diff(values) == 1).all()

    def _is_headed_as_a_bet(self, name: str) -> bool:
        """Tell whether a heading is a bet's name, or starts or ends one, as Dragon and Pair do."""
        heading = compact(name)
        names = self.layout.bets if len(heading) > 2 else ()
        return any(bet.startswith(heading) or bet.endswith(heading) for bet in names)

    def _derived(self) -> Iterator[Array]:
        """Yield each array of amounts that was read, and those that programs often derive."""
        settlement, coups = self.settlement, self.coups
        amounts = [self.fields[role] for role in self.fields if is_money(role)]
        if self.book.is_logged:
            profit = or_zero(settlement.profit) if len(settlement.profit) else settlement.staked * 0
            commission = settlement.commission_due()
            amounts += [settlement.staked, commission, profit.clip(max=0)]
            taken = [abs(or_zero(self.fields["commission"]))] if "commission" in self.fields else []
            for won in (profit + fee for fee in (0, commission, *taken)):
                amounts += [won, won.clip(min=0), won + settlement.staked]
        records = np.cumsum(coups.starts_record) - 1
        for amount in amounts:
            yield as_floats(amount)
            if not coups.starts_record.all():  # a sum over the bets of a JSON record
                yield np.bincount(records, or_zero(amount) / UNIT)[records]

    @cached_property
    def _derived_samples(self) -> list[Array]:
        return [amounts[spread(len(amounts), _SAMPLE_ROWS)] for amounts in self._derived()]

    def _share_copied(self, values: Array) -> float:
        """Return the share of values that copy an amount, in any currency, a total or a margin."""
        totals = np.sort([self.coups.player.total, self.coups.banker.total], axis=0)
        scores = [*totals, totals[1] - totals[0]] if self.coups.has_totals.all() else []
        shares = [0.0, *(_share(abs(values) == score, values) for score in scores)]
        some = values[spread(len(values), _SAMPLE_ROWS)]
        for place, amounts in enumerate(self._derived_samples):
            ratios = some / np.where(amounts == 0, nan, amounts)
            if not np.isfinite(ratios).any() or not (rate := np.nanmedian(ratios)):
                continue
            slack = 1e-7 if abs(rate) == 1 else 0.02  # another currency is rounded
            # A column that is nearly always 0 must also agree where it is not.
            if np.isclose(some, amounts * rate, slack, slack / 2)[abs(some) > 0].mean() > _CLOSE:
                whole = next(islice(self._derived(), place, None))
                shares.append(_share(np.isclose(values, whole * rate, slack, slack / 2), values))
        return max(shares)

    def _total_in(self, values: Array) -> tuple[str, bool] | None:
        """If the values are one hand's totals, return that role and whether all are right."""
        enough = np.isfinite(values).sum() >= FEWEST_TO_DOUBT // 2
        if self.coups.game.cards == 1 or not enough or ((values < 0) | (values > 30)).any():
            return None
        for place, (name, hand) in enumerate(self.coups.hands.items()):
            role = f"{name}_total"
            if self.coups.has_totals.any():
                final = _share(values % 10 == hand.total, values)
                opening = _share(values % 10 == hand.initial, values)
                if final >= _CLOSE and final >= opening:
                    return role, final == 1
            elif role not in self.fields and self._decides(values, place):
                return role, False
        return None

    def _decides(self, values: Array, outcome: int) -> bool:
        """Tell whether the values beat another column's when this hand wins, as totals would."""
        others = [self.fields[role] for role in self.fields if role.endswith("_total")]
        others += (numbers_in(self.columns[name]) for name in self._numeric)
        for other in others if len(np.unique(values)) > 3 else ():
            rows = (other >= 0) & (other <= 9) & (self.coups.outcome < 2) & np.isfinite(values)
            lead = np.where(self.coups.outcome == outcome, values - other, other - values)
            if rows.sum() >= FEWEST_TO_DOUBT and (lead[rows] > 0).mean() >= 0.85:
                return True
        return False

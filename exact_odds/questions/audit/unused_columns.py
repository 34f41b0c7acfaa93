"""Whether a column that was not read holds game data, by its first cells against the coups."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import islice
from typing import NamedTuple

import numpy as np

from exact_odds.errors import Suggested
from exact_odds.game.coup import HANDS, OUTCOMES
from exact_odds.questions.audit.logs.advice import card_options, column
from exact_odds.questions.audit.logs.cells import UNIT, read_money
from exact_odds.questions.audit.logs.contents import card_count, content_of, is_amount
from exact_odds.questions.audit.logs.hands import cards_in, cards_of
from exact_odds.questions.audit.logs.headings import compact, is_money, matches
from exact_odds.questions.audit.logs.log import Layout, with_usual_hands
from exact_odds.questions.audit.logs.sides import meanings, side_named, winner_named
from exact_odds.questions.audit.payout_columns import CLOSE, role_by, varies_like_money
from exact_odds.questions.audit.settlement import Settlement
from exact_odds.reading.blocks import SAMPLE_ROWS
from exact_odds.reading.tables import words_of
from exact_odds.wording import quoted

_FEWEST_TO_TELL = 8
_MONEY_WORDS = {"bet", "stake", "wager", "payout", "paid", "profit", "winnings", "balance"}
_PURSE_WORDS = {"chips", "coins", "cash", "money", "purse"}
_RESULTS = {"wins": 1, "w": 1, "push": 0, "loses": -1, "l": -1}
_SUMMARY_WORDS = {
    "total",
    "sum",
    "cum",
    "cumulative",
    "running",
    "max",
    "min",
    "avg",
    "average",
    "peak",
    "limit",
    "count",
    "id",
    "no",
    "number",
    "next",
    "last",
    "base",
    "rate",
    "odds",
}


class Doubt(NamedTuple):
    """Game data that was not checked, and a guess at the options that would check it."""

    what: str
    name: str  # by which it could be set aside
    holds: str
    guess: Suggested = ()


class UnusedColumns:
    def __init__(self, settlement: Settlement, layout: Layout) -> None:
        self.settlement, self.layout = settlement, layout
        self.log, self.coups = settlement.book.log, settlement.book.coups
        self.samples = {name: cells for name, cells in self.log.unused.items() if cells}
        self.kinds = {name: content_of(cells.values()) for name, cells in self.samples.items()}
        self.numbers = {
            name: {
                row: read_money(cell, ".") / UNIT
                for row, cell in self.samples[name].items()
                if is_amount(cell)
            }
            for name, kind in self.kinds.items()
            if kind == "numbers"
        }
        self.stakes = self._stakes()

    def doubts(self) -> dict[str, Doubt]:
        found, cards = {}, self._card_guess()
        for name in self.samples:
            is_card = any(value.partition("=")[2] == name for _, value in cards)
            judged = ("cards", cards) if is_card else self._judged(name)
            if judged:
                found[name] = Doubt(f"the column {quoted(name)}", name, *judged)
        return found

    def _card_guess(self) -> Suggested:
        if self.coups.has_cards.any() or not self.coups.game.draws:
            return ()
        rows = range(min(len(self.coups.lines), SAMPLE_ROWS))
        cells = {name: [own.get(row, "") for row in rows] for name, own in self.samples.items()}
        return (
            card_options(cells, self.layout.tableau)
            if len(rows) >= _FEWEST_TO_TELL or "cards" in self.kinds.values()
            else ()
        )

    def _judged(self, name: str) -> tuple[str, Suggested] | None:
        """The kind of game data that it holds, if any, and a guess at its options."""
        kind, fields, cells = self.kinds[name], self.log.fields, self.samples[name]
        if kind == "cards":
            return None if self._repeats_the_hands(cells) else ("cards", ())
        if kind == "sequences":  # beside winners or cards, it is their history
            return None if self.coups.has_totals.any() or "winner" in fields else ("winners", ())
        if kind == "sides":
            return self._as_sides(name)
        if any("{" in cell and re.search("banker", cell, re.IGNORECASE) for cell in cells.values()):
            return "bets or hands", ()
        if "winner" not in fields and (codes := self._codes(cells)) is not None:
            return "winners", (column("winner", name), ("winners", codes)) if codes else ()
        if all(meanings().get(compact(cell), compact(cell)) in _RESULTS for cell in cells.values()):
            return self._as_results(cells)
        is_stuck = len(set(cells.values())) == 1 and len(cells) >= _FEWEST_TO_TELL
        is_headed_so = (
            is_stuck and kind == "numbers" and "winner" in (role for _, role in matches(name))
        )
        if "winner" not in fields and (is_headed_so or compact(name).endswith("winner")):
            return "winners", ()
        if is_stuck and kind == "numbers" and self._should_move(name):
            return "amounts that never change", ()
        return self._as_numbers(name) if kind == "numbers" else None

    def _should_move(self, name: str) -> bool:
        """Whether a column of one number is a broken payout or balance, in a log with bets."""
        book, words = self.settlement.book, set(words_of(name))
        if book.missing == ["profit"] and not any(self.numbers[name].values()):
            return True
        return bool(book.wagers and words <= _PURSE_WORDS and "balance" not in self.log.fields)

    def _as_results(self, cells: Mapping[int, str]) -> tuple[str, Suggested] | None:
        """Whether a main bet won or lost merely follows from the coup, unless it does not."""
        bets = self.log.fields.get("bet")
        for row, cell in cells.items() if bets is not None else ():
            assert bets is not None
            side = (
                side_named(with_usual_hands(self.log.bet_names[bets[row]], self.coups.game))
                if bets[row] >= 0
                else None
            )
            won = OUTCOMES[self.coups.logged_outcome[row]]
            said = _RESULTS[meanings().get(compact(cell), compact(cell))]
            if side and (said > 0) != (side == won):
                return f"results of bets, and on line {self.coups.lines[row]} a wrong one", ()
        return None

    def _repeats_the_hands(self, cells: Mapping[int, str]) -> bool:
        def is_repeat(row: int, cell: str) -> bool:
            dealt = Counter(
                card.value for hand in HANDS for card in cards_of(int(self.log.fields[hand][row]))
            )
            return (
                bool(card_count(cell)) and Counter(card.value for card in cards_in(cell)) <= dealt
            )

        return all(is_repeat(*each) for each in cells.items())

    def _as_sides(self, name: str) -> tuple[str, Suggested] | None:
        fields, sides = (
            self.log.fields,
            {row: winner_named(cell) for row, cell in self.samples[name].items()},
        )
        agreement = np.mean(
            [OUTCOMES[self.coups.logged_outcome[row]] == side for row, side in sides.items()]
        )
        if "winner" not in fields and agreement >= CLOSE:
            return "winners", (column("winner", name),)
        if agreement == 1 and (len(sides) >= _FEWEST_TO_TELL or "bet" in fields):
            return None
        has_bets = "bet" in fields or bool(self.settlement.book.wagers)
        if not has_bets:
            return "bets or winners", (column("bet", name),) if self.stakes else ()
        is_label = len(set(sides.values())) == 1 and "winner" in fields  # such as a strategy's name
        return None if is_label else ("bets or winners", ())

    def _codes(self, cells: Mapping[int, str]) -> str | None:
        """If each cell's text tells the outcome: what each means, where there are three."""
        seen = Counter((cell.strip(), int(self.coups.outcome[row])) for row, cell in cells.items())
        meant = {cell: outcome for (cell, outcome), _ in reversed(seen.most_common())}
        is_bettors = {*map(meanings().get, map(compact, meant))} & {"wins", "loses"} or {
            *map(compact, meant)
        } >= {"w", "l"}
        fitting = sum(seen[pair] for pair in meant.items())
        if is_bettors or len(cells) < _FEWEST_TO_TELL or len(meant) > len(OUTCOMES):
            return None
        if not {0, 1} <= set(meant.values()) or fitting < 0.85 * len(cells):
            return None
        is_whole = len(meant) == len({outcome for _, outcome in seen})
        return (
            " ".join(f"{cell}={OUTCOMES[meant[cell]]}" for cell in sorted(meant))
            if is_whole
            else ""
        )

    def _stakes(self) -> tuple[str, dict[int, float]] | None:
        """The stakes that were read; or else a column of which another is a payout."""
        if wagers := self.settlement.book.wagers or "stake" in self.log.fields:
            staked = (
                self.log.fields.get("stake")
                if wagers is True
                else self.settlement.summed([each.stakes for each in self.settlement.book.wagers])
            )
            rows = {row for cells in self.numbers.values() for row in cells}
            return "", {
                row: float(staked[row]) / UNIT for row in rows
            } if staked is not None else {}
        paid = [
            {row: float(each[row]) / UNIT for row in range(min(len(each), SAMPLE_ROWS))}
            for each in self.settlement.book.amounts.values()
        ]
        for name, stakes in islice(self.numbers.items(), SAMPLE_ROWS):
            others = [
                *paid,
                *(
                    cells
                    for other, cells in self.numbers.items()
                    if other != name and varies_like_money(cells)
                ),
            ]
            if min(stakes.values()) > 0 and any(
                role_by(stakes, cells) for cells in others[:SAMPLE_ROWS]
            ):
                return name, stakes
        return None

    def _as_numbers(self, name: str) -> tuple[str, Suggested] | None:
        cells, fields, is_settled = (
            self.numbers[name],
            self.log.fields,
            bool(self.settlement.roles_checked),
        )
        if role := self._total_in(cells):
            return "totals", (column(role, name),)
        if self.stakes and self.stakes[0] == name:
            return "stakes", (column("stake", name),)
        if self._converts_an_amount(cells):
            return None
        role = role_by(self.stakes[1], cells) if self.stakes and varies_like_money(cells) else None
        if role and not (role == "payout" and is_settled):
            return "amounts", () if role in fields else (column(role, name),)
        words, bet = set(words_of(name)), self.log.columns.get("bet", "")
        is_above_the_bets = name.count(".") < bet.count(".")
        if (
            words & _MONEY_WORDS
            and not words & _SUMMARY_WORDS
            and any(cells.values())
            and not is_above_the_bets
        ):
            return "amounts", ()
        is_signed = min(cells.values()) < 0 < max(cells.values())
        might_pay = varies_like_money(cells) and ("bet" in fields or "stake" in fields)
        is_margin = all(
            abs(value) == abs(int(self.coups.player.total[row]) - int(self.coups.banker.total[row]))
            for row, value in cells.items()
        )
        return (
            ("amounts", ())
            if not is_settled and not is_margin and (is_signed or might_pay)
            else None
        )

    def _converts_an_amount(self, cells: Mapping[int, float]) -> bool:
        """Whether it is a column that was read, at some rate of exchange."""
        rows, values = list(cells), np.array(list(cells.values()))
        for amounts in (
            each[rows] / UNIT for role, each in self.log.fields.items() if is_money(role)
        ):
            rate = abs(values).sum() / max(abs(amounts).sum(), 1e-9)
            if rate and np.allclose(values, amounts * rate, rtol=0.02, atol=0.01):
                return True
        return False

    def _total_in(self, cells: Mapping[int, float]) -> str | None:
        rows, digits = list(cells), np.array(list(cells.values()))
        if (
            self.coups.game.cards == 1
            or digits.min() < 0
            or digits.max() > 30
            or len(rows) < _FEWEST_TO_TELL // 2
        ):
            return None
        totals = (each for role, each in self.log.fields.items() if role.endswith("_total"))
        read = [dict(zip(rows, each[rows].tolist(), strict=True)) for each in totals]
        for place, (name, hand) in enumerate(self.coups.hands.items()):
            if f"{name}_total" in self.log.fields:
                continue
            if self.coups.has_cards[rows].any():
                final, opening = (
                    np.mean(digits % 10 == each[rows]) for each in (hand.total, hand.initial)
                )
                if final >= CLOSE and final >= opening:
                    return f"{name}_total"
            elif any(self._beats(cells, other, place) for other in [*self.numbers.values(), *read]):
                return f"{name}_total"
        return None

    def _beats(self, one: Mapping[int, float], other: Mapping[int, float], outcome: int) -> bool:
        """Whether one column is over another just where this hand wins, as totals would be."""
        rows = [row for row in one if 0 <= other.get(row, -1) <= 9 and self.coups.outcome[row] < 2]
        fitting = sum(
            (one[row] - other[row]) * (1 if self.coups.outcome[row] == outcome else -1) > 0
            for row in rows
        )
        return (
            len(set(one.values())) > 3
            and len(rows) >= _FEWEST_TO_TELL
            and fitting >= 0.85 * len(rows)
        )

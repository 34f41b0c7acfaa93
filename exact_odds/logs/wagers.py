"""Finds the bets in a log, and the line of its paytable that each one matched."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from exact_odds.bets.bet import (
    NOT_OFFERED,
    Bet,
    Multiple,
    multiple_of,
    multiplying_cards,
    why_not_struck,
)
from exact_odds.catalog import load_bet
from exact_odds.errors import InputError, NoEffectWarning, OddsWarning
from exact_odds.game.cards import BY_VALUE
from exact_odds.game.game import OUTCOMES
from exact_odds.logs.cells import BLANK, MAX_AMOUNT, NO_AMOUNT, UNIT
from exact_odds.logs.coups import CoupsWithoutDraws, LoggedCoups
from exact_odds.logs.entries import FEWEST_TO_DOUBT, Entries
from exact_odds.logs.findings import Finding
from exact_odds.logs.headings import AMOUNTS, PAYOUT_ON, STAKE_ON, compact, side_named
from exact_odds.logs.order import like_above
from exact_odds.numeric import Array
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.wording import Phrase, Text, quoted

BEYOND_ANY_LOG = 2 * MAX_AMOUNT * UNIT
_PREFIXES = {"bac", "bacc", "baccarat", "bet", "main", "side", "sidebet"}


class Wagers(NamedTuple):
    """The rows on which one bet was staked, with the paytable line that each matched.

    In a log that lists only bets, and shows no coups, the lines mean nothing.
    """

    key: str
    rows: Array
    stakes: Array
    lines: Array


def keys_of(names: Sequence[str], known: Mapping[str, str]) -> list[str | None]:
    """Find the key of the bet that each name means, or None.

    A name may have a prefix, as BAC_Tie has. But Super_Tie alone is not taken for the Tie bet.
    """
    parts = [re.split(r"[_:\s-]", name, maxsplit=1) for name in names]
    heads = {compact(part[0]) for part in parts}
    shared = len(heads) == 1 < len(set(names)) and not heads & known.keys()
    keys = []
    for name, (head, *rest) in zip(names, parts, strict=True):
        forms = [name, name.rpartition(".")[2], re.sub(r"\s+\d[\d,.]{2,}$", "", name)]
        forms += rest if shared or compact(head) in _PREFIXES else []
        matched = (known.get(compact(form)) or known.get(side_named(form) or "") for form in forms)
        keys.append(next(filter(None, matched), None))
    return keys


def _amounts_in(fields: Mapping[str, Array]) -> dict[str, Array]:
    """Return the amounts paid, by their column's role. Columns for single bets are added up."""
    amounts = {role: fields[role] for role in AMOUNTS if role in fields}
    for role in amounts.keys() - {"profit"}:
        is_blank = amounts[role] == NO_AMOUNT
        # In a column that never shows a loss, its blanks are the losses.
        if is_blank.sum() >= FEWEST_TO_DOUBT and 0 < (amounts[role] > 0).sum() == (~is_blank).sum():
            amounts[role] = or_zero(amounts[role])
    if per_bet := [role for role in fields if role.startswith(PAYOUT_ON)]:
        amounts[per_bet[0]] = np.sum([or_zero(fields[role]) for role in per_bet], axis=0)
    return amounts


def or_zero(amounts: Array) -> Array:
    return np.where(amounts == NO_AMOUNT, 0, amounts)


class Book:
    """The bets in a log. Its `assumptions` gain the catalog bets that the log names.

    `checked` says for each row whether its settlement can be worked out.
    """

    def __init__(self, entries: Entries, assumptions: Assumptions) -> None:
        self.entries, self.fields, self.assumptions = entries, entries.fields, assumptions
        self.layout = entries.layout
        kind = LoggedCoups if assumptions.game.draws else CoupsWithoutDraws
        self.coups = kind(self.fields, assumptions)
        self.findings: list[Finding] = []
        self.warnings: list[OddsWarning] = []  # given once the reading stands
        self.wagers: list[Wagers] = []
        self.multiples: dict[str, dict[Multiple, Array]] = {}  # for each bet that has multipliers
        self.amounts = _amounts_in(self.fields)
        self.checked = ~self.fields["spoilt"]
        self.missing = self._missing_columns()
        self.is_logged = not self.missing and entries.shows_coups
        if not {"bet", "stake"} & {*self.missing}:
            self._gather()

    def warn(self, text: Text, kind: type[OddsWarning] = OddsWarning) -> None:
        self.warnings.append(kind(text))

    def _missing_columns(self) -> list[str]:
        fields, flat = self.fields, self.assumptions.terms.stake
        by_column = any(role.startswith(STAKE_ON) for role in fields)
        parts = {
            "bet": "bet" in fields or by_column,
            "stake": "stake" in fields or by_column or bool(flat),
            "profit": bool(self.amounts) or "balance" in fields,
        }
        if flat and ("stake" in fields or by_column):
            self.warn(Phrase("{stake} has no effect: the log has its own stakes."), NoEffectWarning)
        return [role for role, there in parts.items() if not there]

    def summed_from(self, amount: str) -> Array | None:
        """If an amount is the sum of a JSON list of bets, return each list's first row."""
        fields, columns = self.fields, self.entries.columns
        headings = (columns.get(role, "") for role in (amount, "bet", "seat"))
        parent, of_bet, of_seat = (heading.rpartition(".")[0] for heading in headings)
        if amount not in columns or not of_bet or f"{parent}.".startswith(f"{of_bet}."):
            return None
        starts = self.coups.starts_record
        if of_seat and parent.startswith(of_seat):
            starts = starts | ~like_above(fields["seat"])
        return None if starts.all() else np.flatnonzero(np.append(True, starts[1:]))

    def _leave_out(self, rows: Array, reason: str | Callable[[int], str]) -> None:
        """Report these rows, given as a mask or as indexes, as bets that cannot be checked."""
        was_checked = self.checked.copy()
        self.checked[rows] = False
        if len(newly := np.flatnonzero(was_checked & ~self.checked)):
            message = (lambda _: reason) if isinstance(reason, str) else reason
            self.findings.append(Finding("unchecked-bet", newly, message))

    def _stakes_by_bet(self) -> dict[str, Array]:
        fields = self.fields
        by_bet = {r.removeprefix(STAKE_ON): fields[r] for r in fields if r.startswith(STAKE_ON)}
        flat = min(round((self.assumptions.terms.stake or 0) * UNIT), BEYOND_ANY_LOG)
        if "bet" not in fields or not (flat or "stake" in fields):
            return by_bet
        named = fields["bet"] != BLANK
        stakes = fields["stake"] if "stake" in fields else np.where(named, flat, 0)
        self._leave_out(~named & (stakes > 0), "The row has a stake and no bet.")
        self._leave_out(named & (stakes == BLANK), "The bet has no stake.")
        numbers: dict[str | None, list[int]] = {}
        # The user's word for a winner also names the bet on it. A number might be another code.
        bet_on = dict(zip(OUTCOMES, self.layout.game.outcomes, strict=True))
        known = {word: bet_on[side] for word, side in self.layout.winners.items() if word.isalpha()}
        known |= self.layout.bets
        for number, key in enumerate(keys_of(self.entries.bet_names, known)):
            numbers.setdefault(key, []).append(number)
        self._leave_out(np.isin(fields["bet"], numbers.pop(None, [])), self._unknown_bet)
        for key, spellings in numbers.items():
            is_this_bet = np.isin(fields["bet"], spellings)
            by_bet[str(key)] = np.where(is_this_bet, stakes, by_bet.get(str(key), 0))
        return by_bet

    def _unknown_bet(self, row: int) -> str:
        name = quoted(self.entries.bet_names[self.fields["bet"][row]])
        return f"There is no bet {name}. Give its paytable."

    def lacks_a_balance(self) -> Array:
        """Tell for each row whether no row of its coup shows a balance."""
        shown = np.zeros(len(self.checked), bool)
        if "balance" in self.fields:
            shown[self.coups.first_row[self.fields["balance"] != NO_AMOUNT]] = True
        return ~shown[self.coups.first_row]

    def _gather(self) -> None:
        readable = self.checked.copy()
        blanks = [amounts == NO_AMOUNT for amounts in self.amounts.values()]
        unpaid = np.all([self.lacks_a_balance(), *blanks], axis=0) & self.is_logged
        for key, stakes in self._stakes_by_bet().items():
            bet = self.assumptions.bets.get(key) or load_bet(key, game=self.assumptions.game)
            staked = stakes > 0
            self.assumptions = self.assumptions._replace(bets={**self.assumptions.bets, key: bet})
            if not self.entries.shows_coups:
                rows = np.flatnonzero(staked)
                self.wagers.append(Wagers(key, rows, stakes[rows], np.zeros_like(rows)))
                continue
            needed = BY_VALUE.lacks(bet.detail_needed) or "more of the cards"
            shown = self.coups.can_settle(bet)
            self._leave_out(staked & ~shown, f"The {key} bet needs {needed}, which this row lacks.")
            rows = np.flatnonzero(staked & shown & readable).astype(np.int32)
            lines = self.coups.values_of(bet.selector, rows)
            is_offered = lines != NOT_OFFERED
            self._leave_out(rows[~is_offered], f"The {key} bet is not offered on this coup.")
            for place, line in enumerate(bet.lines):
                if line.jackpot and self.assumptions.terms.jackpot is None:
                    reason = f"The {key} bet won a share of the jackpot. Give the jackpot's size."
                    self._leave_out(rows[lines == place], reason)
            self._leave_out(staked & unpaid, "The bet has no profit or amount returned.")
            rows, lines = rows[is_offered], lines[is_offered]
            self.wagers.append(Wagers(key, rows, stakes[rows], lines))
            if bet.multipliers:
                self.multiples[key] = self._multiples(key, bet, rows, lines)

    def _multiples(self, key: str, bet: Bet, rows: Array, lines: Array) -> dict[Multiple, Array]:
        """Group the rows on which a bet's win is multiplied by what multiplies it."""
        if "struck" not in self.fields:
            raise InputError.phrased(
                "{} has random multipliers, and no column says which cards were struck. Name it"
                " with {columns:struck=HEADING}, with cells like 'Kh=2 5c=8'.",
                key,
            )
        struck, numbers = self.entries.struck, self.fields["struck"]
        problems = [why_not_struck(bet, cards) for cards in struck]
        is_impossible = np.array(problems, bool)[numbers[rows]]
        self._leave_out(rows[is_impossible], lambda row: str(problems[numbers[row]]))
        grouped: dict[Multiple, list[int]] = {}
        for number, line in enumerate(bet.lines):
            won = rows[lines == number]
            counted = multiplying_cards(line, self.assumptions.tableau)
            cards = [self.coups.values_of(card, won).tolist() for card in counted]
            for row, *dealt in zip(won.tolist(), *cards, strict=True):
                grouped.setdefault(multiple_of(dealt, struck[numbers[row]]), []).append(row)
        return {multiple: np.array(group) for multiple, group in grouped.items() if multiple != 1}

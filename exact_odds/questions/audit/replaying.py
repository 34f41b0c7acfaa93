"""Replays each coup's cards, to check its draws, its totals and its winner.

It also finds which cells of the drawing chart came up, and any other tableau that the log follows.

One wrong decision can have several causes. A Banker who stood on 6 against a 7 may never draw on
6, or may have read Player's total. A cause that reaches across the chart is therefore believed
only if the log goes wrong nearly every time that it predicts.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import ceil
from typing import NamedTuple

import numpy as np

from exact_odds.document.analysis import Analysis, analysis_of
from exact_odds.game.cards import BY_CARD, VALUES
from exact_odds.game.decisions import STOOD, rules_of
from exact_odds.game.game import HANDS
from exact_odds.game.tableau import Cell, Tableau, cells_reached, chart, choices_by_totals
from exact_odds.logs.cells import BLANK, LOGGED_CARDS
from exact_odds.logs.coups import Hand, LoggedCoups, winners
from exact_odds.logs.entries import FEWEST_TO_DOUBT
from exact_odds.logs.findings import Finding, in_chances
from exact_odds.logs.log import Log
from exact_odds.numeric import Array
from exact_odds.questions.audit.rates import STANDARD_ERRORS
from exact_odds.questions.tableau import Difference, differences, situations
from exact_odds.wording import listed

_BELIEVED_AT = 0.8
_FEWEST_TO_BELIEVE = 2
# A play is both two-card totals, Player's third value if Player drew, and whether Banker drew.
_Play = tuple[int, int, int | None, bool]
_SHAPE_OF_PLAYS = (len(VALUES), len(VALUES), STOOD + 1, 2)


class _Theory(NamedTuple):
    kind: str
    predicts: Array  # the rows on which this cause would break the tableau
    explains: Array  # those of them that are broken in just that way
    local: bool = False  # it only names some cells of the chart, so it needs no evidence
    totals: Array | None = None  # by Banker's total: whether it holds there, if not everywhere

    def merit(self, left: Array) -> tuple[int, int]:
        """Rank a theory by the faults `left` that it explains, then by fewest false predictions."""
        return int((self.explains & left).sum()), -int((self.predicts & ~self.explains).sum())


def third_in_words(third: int) -> str:
    if third == STOOD:
        return "when Player stood"
    return "against " + {0: "a ten-value card", 1: "an ace", 8: "an 8"}.get(third, f"a {third}")


class Drawing:
    """Compares each hand's draws with the tableau, and looks for the cause of the wrong ones."""

    def __init__(self, coups: LoggedCoups) -> None:
        tableau = coups.tableau
        self.coups, self.rules = coups, rules_of(tableau)
        player, banker = coups.player, coups.banker
        self.opening = player.initial, banker.initial
        natural = np.logical_or(*np.isin(self.opening, sorted(tableau.naturals)))
        self.natural = natural & coups.has_cards
        self.ended = self.rules.ends[self.opening] | ~coups.has_cards  # nothing is due on those
        self.player_should = self.rules.player[self.opening] & coups.has_cards
        self.banker_should = self._banker_against(player.third)
        self.player_wrong = player.drew != self.player_should
        self.banker_wrong = banker.drew != self.banker_should
        self.stale = self._stale_rows()

    def _banker_against(self, third: Array) -> Array:
        return np.asarray(self.rules.banker[(*self.opening, third)] & self.coups.has_cards)

    def _stale_rows(self) -> Array:
        """Mark the rows whose third card was left over from the coup before.

        Such a card was not due and equals the one above, in a log where most undue cards do so.
        """
        player, banker = self.coups.player, self.coups.banker
        due = self._banker_against(np.where(self.player_should, player.third, STOOD))
        undue = player.drew & ~self.player_should, banker.drew & ~due
        stale = np.zeros(len(due), bool)
        previous = self.coups.first_row - 1  # the last row of the coup before
        for hand, extra in zip((player, banker), undue, strict=True):
            repeated = extra & (hand.cards[2] == hand.cards[2, previous]) & (previous >= 0)
            # One repeat is telling among 52 cards, but not among ten values.
            fewest = 1 if self.coups.known_to(BY_CARD)[repeated].all() else 3
            if repeated.sum() >= max(fewest, _BELIEVED_AT * extra.sum()):
                stale |= repeated
        return stale

    def _theories(self) -> list[_Theory]:
        player, banker, should = self.coups.player, self.coups.banker, self.banker_should
        after_draw, after_stand = player.drew & ~self.ended, ~player.drew & ~self.ended
        after_ten = after_draw & (player.third == 0)
        last_drawn = np.maximum.accumulate(np.arange(len(should)) * player.drew)

        def on_banker(kind: str, predicts: Array, local: bool = False) -> _Theory:
            return _Theory(kind, predicts, predicts & self.banker_wrong & ~self.player_wrong, local)

        def reading(kind: str, rows: Array, value: Array) -> _Theory:
            return on_banker(kind, rows & (self._banker_against(value) != should))

        tied = (player.initial == banker.initial) & ~self.ended & (self.player_should | should)
        return [
            on_banker("banker-stood-on-6", after_draw & (banker.initial == 6) & should, local=True),
            on_banker("banker-stood-after-stand", after_stand & should, local=True),
            on_banker("ten-as-10", after_ten & (banker.initial >= 3), local=True),
            on_banker("three-card-natural", after_draw & (player.total >= 8) & should),
            reading("rule-from-player-total", after_draw, player.total),
            reading("rule-from-player-total", after_draw, player.initial),
            reading("rule-from-player-total", ~self.ended, player.total),
            reading("rule-from-own-card", after_draw, banker.values[1]),
            reading("rule-from-own-card", after_draw, banker.values[0]),
            reading("stale-third-card", after_stand, player.third[last_drawn]),
            _Theory("two-card-tie", tied, tied & ~player.drew & ~banker.drew),
        ]

    def findings(self) -> list[Finding]:
        left = (self.player_wrong | self.banker_wrong) & ~self.stale
        findings = [Finding("stale-third-card", np.flatnonzero(self.stale), self._stale_message)]

        def settle(kind: str, rows: Array, details: list[str]) -> None:
            findings.append(Finding(kind, np.flatnonzero(rows), self._message, details))
            left[rows] = False

        anyone_drew = (self.coups.player.drew | self.coups.banker.drew).any()
        if left.sum() > _FEWEST_TO_BELIEVE and not anyone_drew:
            settle("no-third-cards", left.copy(), self._overall(left, left))
        tied = self.ended & ~self.natural & self.coups.has_cards
        endings = {"draw-after-natural": self.natural, "two-card-tie": tied}
        for kind, ended in endings.items():
            settle(kind, left & ended, self._overall(left & ended, ended))
        theories = self._theories() if left.any() else []
        theories += [self._in_some_rows(theory) for theory in theories if not theory.local]
        while believed := [theory for theory in theories if self._believable(theory, left)]:
            best = max(believed, key=lambda theory: theory.merit(left))
            rows = best.explains & left
            details = self._by_cell(rows) if best.local else self._overall(rows, best.predicts)
            if best.totals is not None:
                details.append(f"It shows only on Banker {listed(np.flatnonzero(best.totals))}.")
            settle(best.kind, rows, details)
        rows = left & self.player_wrong
        settle("player-draw", rows, self._by_cell(rows, of_player=True))
        settle("banker-draw", left.copy(), self._by_cell(left))
        return findings

    def _in_some_rows(self, theory: _Theory) -> _Theory:
        """Narrow a theory to the Banker totals on which it holds against several third cards.

        It must be most of what is wrong there: a Banker who never draws fits any cause of standing.
        """
        totals, thirds = self.coups.banker.initial, self.coups.player.third
        holds = np.zeros(len(VALUES), bool)
        for total in np.unique(totals[theory.explains]):
            explained = thirds[theory.explains & (totals == total)]
            chances = (theory.predicts & (totals == total)).sum()
            several = len(explained) > _FEWEST_TO_BELIEVE and len(np.unique(explained)) > 1
            most = 2 * len(explained) > (self.banker_wrong & ~self.ended & (totals == total)).sum()
            holds[total] = several and most and len(explained) >= _BELIEVED_AT * chances
        rows = holds[totals]
        return _Theory(theory.kind, theory.predicts & rows, theory.explains & rows, False, holds)

    def _believable(self, theory: _Theory, left: Array) -> bool:
        explained = int((theory.explains & left).sum())
        if not theory.local:
            needed = _BELIEVED_AT * (theory.predicts & ~self.stale).sum()
            return explained >= _FEWEST_TO_BELIEVE and theory.explains.sum() >= needed
        # Where Banker also errs against other cards, tens are nothing special.
        others = left & ~theory.explains & self.coups.player.drew & (theory.kind == "ten-as-10")
        totals = self.coups.banker.initial
        alike = np.isin(totals[others], np.unique(totals[theory.explains & left])).sum()
        return bool(explained > _BELIEVED_AT * (explained + alike))

    def _overall(self, rows: Array, chances: Array) -> list[str]:
        if not rows.any():
            return []
        first, is_new = int(rows.argmax()), self.coups.is_new
        how_often = in_chances((rows & is_new).sum(), (chances & is_new).sum())
        return [f"It happened {how_often}. The first: {self._message(first)}"]

    def _by_cell(self, rows: Array, *, of_player: bool = False) -> list[str]:
        """Say what Banker, or Player, did wrong in each cell, and how often, the worst first."""
        player, banker = self.coups.player, self.coups.banker
        banker_cells = banker.initial.astype(np.int16) * (STOOD + 1) + player.third
        cells = player.initial if of_player else banker_cells
        did = self._player_did if of_player else self._banker_did
        faulty = np.flatnonzero(rows & self.coups.is_new)
        seen = np.bincount(cells[~self.ended & self.coups.is_new])
        counted = zip(*np.unique(cells[faulty], return_index=True, return_counts=True), strict=True)
        return [
            f"{did(faulty[first])} {in_chances(wrong, seen[cell])}."
            for cell, first, wrong in sorted(counted, key=lambda entry: -entry[2])
        ]

    def _player_did(self, row: int) -> str:
        player = self.coups.player
        return f"Player {'drew' if player.drew[row] else 'stood'} on {player.initial[row]}"

    def _banker_did(self, row: int) -> str:
        banker, third = self.coups.banker, third_in_words(int(self.coups.player.third[row]))
        return f"Banker {'drew' if banker.drew[row] else 'stood'} on {banker.initial[row]} {third}"

    def _message(self, row: int) -> str:
        if self.ended[row]:
            what = f"A card was drawn after {'a natural' if self.natural[row] else 'equal totals'}"
        else:
            what = self._player_did(row) if self.player_wrong[row] else self._banker_did(row)
        return f"{what} ({self.coups.text(row)})."

    def _stale_message(self, row: int) -> str:
        return f"A third card that was not due repeats the previous row's ({self.coups.text(row)})."


def _unreduced(hand: Hand) -> list[Array]:
    """List the totals that a program might have compared without reducing them modulo 10.

    They are the plain sum, the sum with tens as 10, and the two-card total plus the third card.
    """
    tens = 10 * ((hand.values == 0) & (hand.cards > 0)).sum(axis=0, dtype=np.int8)
    whole = hand.values.sum(axis=0, dtype=np.int8)
    return [whole, whole + tens, hand.initial + hand.values[2]]


def _printed_card(coups: LoggedCoups) -> list[Finding]:
    if not (printed := coups.tableau.printed):
        return []
    fits = np.array([True, *(c.covers(printed) or printed.covers(c) for c in LOGGED_CARDS)])

    def message(row: int) -> str:
        return f"Player's first card should be the printed {printed} ({coups.text(row)})."

    return [Finding("wrong-printed-card", np.flatnonzero(~fits[coups.player.cards[0]]), message)]


def scoring_findings(log: Log, checked: Array) -> list[Finding]:
    coups = log.coups
    findings, totals = _printed_card(coups), []
    checked = checked & coups.has_totals
    for name, title in zip(HANDS, coups.titles, strict=False):
        hand = coups.hands[name]
        logged = log.fields.get(f"{name}_total", hand.total)
        totals.append(np.where(logged == BLANK, hand.total, logged))
        findings += _total_findings(title, hand, totals[-1], checked)
    if "winner" not in log.fields:
        return findings
    winner = log.fields["winner"]
    wrong = checked & (coups.logged_outcome != coups.outcome)

    def message(row: int) -> str:
        logged, right = coups.titles[winner[row]], coups.titles[coups.outcome[row]]
        score = f"{coups.player.total[row]} to {coups.banker.total[row]}"
        subject = score if coups.game.draws else "it"
        return f"The log says {logged}, but {subject} is {right} ({coups.text(row)})."

    kind = "wrong-winner"
    if coups.game.draws:
        wrong &= winner != winners(*totals)  # then the totals are the fault, and are reported
        named = checked & coups.has_cards & (winner != BLANK)
        for sums in zip(_unreduced(coups.player), _unreduced(coups.banker), strict=True):
            if (winners(*sums) == winner)[named].all() and (wrong & coups.has_cards).sum() > 2:
                kind = "total-not-reduced"
    return [*findings, Finding(kind, np.flatnonzero(wrong), message)]


def _total_findings(title: str, hand: Hand, logged: Array, checked: Array) -> list[Finding]:
    def message(row: int) -> str:
        cards = hand.text(row) or "hand"
        return f"{title}'s {cards} totals {hand.total[row]}, not {logged[row]}."

    wrong, same_digit = checked & (logged != hand.total), logged % 10 == hand.total
    return [
        Finding("total-not-reduced", np.flatnonzero(wrong & same_digit), message),
        Finding("wrong-total", np.flatnonzero(wrong & ~same_digit), message),
    ]


@dataclass(frozen=True)
class Followed:
    """Another tableau that the log obeys, how it differs, and the odds under it.

    Cells of the chart that the log never reached (`unseen`) keep the audited tableau's rule.
    """

    tableau: Tableau
    differences: tuple[Difference, ...]
    unseen: tuple[str, ...]
    analysis: Analysis
    coups_to_show_in_rates: int | None
    power: Fraction = Fraction(1, 2)  # the chance that so many coups would show it


def _plays_in(coups: LoggedCoups, rows: Array) -> list[_Play]:
    """List the distinct plays in these rows of the log."""
    player, banker = coups.player, coups.banker
    plays = (player.initial[rows], banker.initial[rows], player.third[rows], banker.drew[rows])
    distinct = np.flatnonzero(np.bincount(np.ravel_multi_index(plays, _SHAPE_OF_PLAYS)))
    seen = np.transpose(np.unravel_index(distinct, _SHAPE_OF_PLAYS)).tolist()
    return [(p, b, None if third == STOOD else third, bool(drew)) for p, b, third, drew in seen]


def followed(coups: LoggedCoups, rows: Array, audited: Analysis) -> Followed | None:
    """Find another tableau that all these rows obey, if there is one."""
    if not (coups.player.drew | coups.banker.drew).any() and rows.sum() >= FEWEST_TO_DOUBT:
        return None  # the third cards were not logged
    tableau, seen = audited.assumptions.tableau, _plays_in(coups, rows)
    for candidate in _ways_to_end_a_coup(tableau):
        if (decisions := _decisions(candidate, seen)) is not None:
            other = _with_decisions(candidate, decisions)
            if not (changes := differences(tableau, other)):
                return None
            unseen = situations([cell for cell in chart(other) if cell not in decisions])
            priced = analysis_of(audited.assumptions._replace(tableau=other))
            return Followed(other, changes, tuple(unseen), priced, _coups_to_show(audited, priced))
    return None


def _ways_to_end_a_coup(tableau: Tableau) -> Iterator[Tableau]:
    """Yield the tableau, then its variants with other naturals or tie rules, nearest first."""
    for naturals in dict.fromkeys(map(frozenset, (tableau.naturals, (8, 9), (), (9,), (8,)))):
        for tie_ends in (tableau.two_card_tie_ends_coup, not tableau.two_card_tie_ends_coup):
            yield tableau._replace(naturals=naturals, two_card_tie_ends_coup=tie_ends)


def _decisions(candidate: Tableau, seen: list[_Play]) -> dict[Cell, bool] | None:
    """Find whether the log draws in each cell that it reaches.

    Return None if it goes both ways in a cell, or draws after `candidate` ends the coup.
    """
    decisions: dict[Cell, bool] = {}
    for player, banker, third, drew in seen:
        if candidate.ends_coup(player, banker):
            if third is not None or drew:
                return None
            continue
        made = {Cell("player", player): third is not None, Cell("banker", banker, third): drew}
        if any(decisions.setdefault(cell, draws) != draws for cell, draws in made.items()):
            return None
    return decisions


def _with_decisions(candidate: Tableau, decisions: dict[Cell, bool]) -> Tableau:
    draws = {cell for cell, drawn in (chart(candidate) | decisions).items() if drawn}
    return Tableau(
        name="as-logged",
        player_first_card=candidate.player_first_card,
        naturals=candidate.naturals,
        two_card_tie_ends_coup=candidate.two_card_tie_ends_coup,
        player_draws_on=frozenset(total for total in VALUES if Cell("player", total) in draws),
        banker_draws_on=frozenset(total for total in VALUES if Cell("banker", total) in draws),
        banker_draws_against=tuple(
            frozenset(third for third in VALUES if Cell("banker", total, third) in draws)
            for total in VALUES
        ),
    )


def _coups_to_show(audited: Analysis, other: Analysis) -> int | None:
    """Count the coups needed for an even chance that outcome rates tell two games apart."""
    needed: list[Fraction] = []
    for name, odds in audited.outcomes.items():
        if shift := other.outcomes[name].probability - odds.probability:
            needed.append(STANDARD_ERRORS**2 * odds.probability * (1 - odds.probability) / shift**2)
    return ceil(min(needed)) if needed else None


@dataclass(frozen=True)
class Coverage:
    """How many cells of the drawing chart came up. A wrong rule cannot show in the others."""

    cells: int
    seen: int
    unseen: tuple[str, ...]


def coverage_of(coups: LoggedCoups, rows: Array) -> Coverage:
    if not coups.game.draws:
        return Coverage(0, 0, ())
    tableau = coups.tableau
    choices = choices_by_totals(tableau)
    allowed = ((*totals, third) for totals in choices for third, _ in choices[totals])
    possible = cells_reached(tableau, allowed)
    seen = cells_reached(tableau, (play[:3] for play in _plays_in(coups, rows))) & possible
    unseen = (situations([cell])[0] for cell in chart(tableau) if cell in possible - seen)
    return Coverage(len(possible), len(seen), tuple(unseen))

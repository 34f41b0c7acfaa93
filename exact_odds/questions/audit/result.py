"""Holds what an audit found, and lays it out as a document."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, astuple, dataclass
from fractions import Fraction
from itertools import chain
from typing import Any

from exact_odds.document import (
    Block,
    Document,
    Fact,
    Facts,
    Heading,
    Items,
    Result,
    Table,
    figures_data,
)
from exact_odds.document.analysis import Analysis, analysis_data
from exact_odds.document.assumed import document_on
from exact_odds.document.definitions import tableau_data
from exact_odds.document.figures import (
    Figure,
    Numeral,
    Share,
    Style,
    in_full,
    one_in,
    percent_in_full,
)
from exact_odds.game.game import label_of
from exact_odds.logs.account import SET_ASIDE, Unread
from exact_odds.logs.cells import BLANK
from exact_odds.logs.entries import NO_RESULT
from exact_odds.logs.findings import FIRST_LINES, Cause, Fault
from exact_odds.logs.log import HowRead, Log, Reading
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.questions.audit.fairness import DealTest, Fairness
from exact_odds.questions.audit.rates import STANDARD_ERRORS, Net, Rate
from exact_odds.questions.audit.replaying import Coverage, Followed
from exact_odds.wording import counted, listed, quoted

_MOST_DETAILS = 6
_FEW_FAULTS = 10
_HINTS = {  # by kind of fault
    "commission-rounded": "If the table rounds on purpose, say so with {chip}.",
    "unchecked-bet": "Give any missing paytable with {bets:KEY=FILE}, or meter with {jackpot}.",
}


@dataclass(frozen=True)
class Audit(Result):
    """What an audit found in a log: its faults, the tests of its deal, and its rates.

    `replayed` counts the `coups` that had cards. The command exits with 0 only if `passed`.
    """

    assumptions: Assumptions
    how_read: HowRead
    coups: int
    faults: Sequence[Fault]
    causes: tuple[Cause, ...]
    analysis: Analysis  # of the game as it should be
    follows: Followed | None
    outcomes: Mapping[str, Rate]
    rtp: Mapping[str, Rate]
    replayed: int
    fairness: Fairness
    checked: Sequence[str]
    not_checked: Sequence[str]
    coverage: Coverage
    net: Net | None
    strict: bool = False
    saved_tableau: str | None = None

    @property
    def reading(self) -> Reading:
        return self.how_read.reading

    @property
    def unread(self) -> Sequence[Unread]:
        return self.how_read.unread

    @property
    def passed(self) -> bool:
        whole = self.replayed == self.coups and NO_RESULT not in self.reading.passed_over
        return not self.faults and (not self.strict or (whole and not self.fairness.suspect))

    def document(self, style: Style) -> Document:
        follows: dict[str, Any] | None = None
        if other := self.follows:
            follows = {
                "tableau": tableau_data(other.tableau),
                "differences": list(map(asdict, other.differences)),
                "unseen": other.unseen,
                "coups_to_show_in_rates": other.coups_to_show_in_rates,
                "power": Share(other.power),
                **analysis_data(other.analysis),
            }
        data = {
            "verdict": verdict_of(self),
            "passed": self.passed,
            "checked": self.checked,
            "not_checked": self.not_checked,
            "coverage": asdict(self.coverage),
            "net": asdict(self.net) if self.net else None,
            **self.how_read.data(),
            "coups": self.coups,
            "replayed": self.replayed,
            "fault_count": len(self.faults),
            "causes": list(map(asdict, self.causes)),
            "follows": follows,
            "fairness": asdict(self.fairness),
            "outcomes": {name: figures_data(rate) for name, rate in self.outcomes.items()},
            "rtp": {key: figures_data(rate) for key, rate in self.rtp.items()},
            "faults": map(vars, self.faults),
        }
        terms = self.assumptions.terms
        more = []
        if terms.chip and not terms.stake:
            more.append(Fact("chip", "Chip", terms.chip, in_full(terms.chip)))
            more.append(Fact("rounding", "Rounding", terms.rounding))
        # CSV has one table, so a suspect deal is a row of it, with no line.
        doubts: list[dict[str, Figure]] = [
            {"line": None, "kind": f"suspect-{test.name}", "message": test.message}
            for test in self.fairness.tests
            if test.suspect
        ]
        records = chain(map(vars, self.faults), doubts)
        blocks = [Heading(verdict_of(self)), *finding_blocks(self, style)]
        made = document_on(self.assumptions, data, blocks, records, more=more)
        return made._replace(columns=("line", "kind", "message"), passed=self.passed)


def _lines(lines: Sequence[int], count: int) -> str:
    shown = ", ".join(map(str, lines[:FIRST_LINES]))
    more = ", ..." if count > FIRST_LINES else ""
    return f"lines {shown}{more}" if lines[1:] else f"line {shown}{more}"


def checks_made(log: Log) -> tuple[list[str], list[str]]:
    """List what the audit checked in this log, and what it could not check, with reasons."""
    book, coups, roles = log.book, log.coups, log.settlement.roles_checked
    cardless = int((coups.is_new & ~coups.has_cards).sum())
    has_cards, has_winners = bool(coups.has_cards.any()), "winner" in log.fields
    has_totals = any(role.endswith("_total") for role in log.fields)
    done = {
        "the drawing rules": has_cards and coups.game.draws,
        "totals": has_cards and has_totals,
        "winners": has_winners and bool(coups.has_totals.any()),
        "settlement": bool(roles),
        "the balance": "balance" in roles,
    }
    missed, rules = [], "the drawing rules" if coups.game.draws else "the ranking"
    if not has_cards:
        missed.append(f"{rules}, since the log has no cards")
    elif cardless:
        missed.append(f"{rules} on {cardless:,} coups that have no cards")
    if not has_winners:
        missed.append("winners, since no column names them")
    elif not done["winners"]:
        missed.append("winners, since there are no totals to hold them against")
    elif blank := int(((log.fields["winner"] == BLANK) & coups.is_new).sum()):
        missed.append(f"winners on {blank:,} coups that name none")
    if book.missing:
        missed.append(f"settlement, since there is no {listed(book.missing, 'or')} column")
    elif roles == ["winnings"]:
        missed.append("what losses and pushes cost, since the amounts show only wins")
    if "balance" in log.fields and not done["the balance"]:
        reason = "it does not follow the bets" if book.is_logged else "the bets are not all logged"
        missed.append(f"the balance, since {reason}")
    if empty := log.how_read.reading.passed_over.get(NO_RESULT):
        missed.append(f"{len(empty):,} of the rows, which have no cards and no result")
    return [name for name, is_done in done.items() if is_done], missed


def verdict_of(result: Audit) -> str:
    """Write an audit's headline: its faults, and any suspect deal or coups without cards."""
    coups = counted(result.coups, "coup")
    if result.faults:
        suspect = ", and the deal is suspect" if result.fairness.suspect else ""
        return f"{counted(len(result.faults), 'fault')} in {coups}{suspect}"
    if result.fairness.suspect:
        return f"The deal is suspect, though none of {coups} was found to break a rule"
    if not result.replayed:
        rules = "drawing rules" if result.assumptions.game.draws else "rules"
        return f"No faults in {coups}, but no cards: the {rules} were not checked"
    if result.replayed < result.coups:
        return f"No faults in {coups}, but only {result.replayed:,} had cards to replay"
    return f"No faults in {coups}"


def _chart_in_words(coverage: Coverage) -> str:
    if not (unseen := coverage.unseen):
        return f"all {coverage.cells} cells of the drawing chart came up"
    more = f"; and {len(unseen) - _MOST_DETAILS} more" if unseen[_MOST_DETAILS:] else ""
    return (
        f"{coverage.seen} of the drawing chart's {coverage.cells} cells came up. A wrong rule would"
        f" not show in the others: {'; '.join(unseen[:_MOST_DETAILS])}{more}"
    )


def _net_in_words(net: Net, style: Style) -> str:
    money = style._replace(cents=True).money

    def change(amount: Fraction) -> str:
        return f"{'a loss' if amount < 0 else 'a win'} of {money(abs(amount))}"

    words = f"{change(net.net)} on {money(net.staked)} staked"
    if net.expectation is None or not net.standard_deviation:
        return words
    words += f", where {change(net.expectation)} is expected"
    gap = float(net.net - net.expectation) / net.standard_deviation
    way = "better" if gap > 0 else "worse"
    return f"{words}. That is {abs(gap):.1f} standard deviations {way} for them"


def _coverage_facts(result: Audit, style: Style) -> Facts:
    tests = result.fairness.tests
    ran = f"the deal ({sum(test.run for test in tests)} of {len(tests)} tests)"
    facts = [("Checked", listed([*result.checked, ran]))]
    if result.replayed and result.coverage.cells:
        facts.append(("Chart", _chart_in_words(result.coverage)))
    if result.net:
        pointer = f"{style.tool('luck')} says how likely that was"
        facts.append(("Bettors", f"{_net_in_words(result.net, style)}; {pointer}"))
    facts += [("Not checked", what) for what in result.not_checked]
    facts += [("Set aside", what) for what in result.how_read.set_aside()]
    return Facts(facts + [("Suspect", test.message) for test in tests if test.suspect])


def _reading_facts(result: Audit) -> Facts:
    reading = result.reading
    facts: list[tuple[str, Figure]] = [("Read as", reading.format)]
    if not result.how_read.has_lines:
        facts.append(("Lines", "each item or row counts as a line, from 1"))
    if reading.header_line:
        above = "; the lines above it are taken as titles" if reading.header_line > 1 else ""
        facts.append(("Header", f"line {reading.header_line}{above}"))
    columns = (f"{role}={quoted(heading)}" for role, heading in reading.columns.items())
    facts.append(("Columns", ", ".join(columns)))
    if idle := [part.what for part in result.unread if part.why != SET_ASIDE]:
        facts.append(("The rest", f"{listed(idle)}: no game data beyond what was read"))
    if reading.rows > result.coups:
        facts.append(("Rows", f"{reading.rows:,}; those of one coup count as one"))
    if reading.no_card:
        facts.append(("No card", f"{reading.no_card}, since tens are written another way"))
    if reading.balance:
        facts.append(("Balance", f"logged {reading.balance}"))
    for what, lines in reading.passed_over.items():
        facts.append(("Passed over", f"{what} ({len(lines):,}): {_lines(lines, len(lines))}"))
    for role, count in reading.blank_cells.items():
        facts.append(("Empty", f"{counted(count, 'cell')} of {role}"))
    return Facts(facts)


def _p_value(test: DealTest) -> Numeral | None:
    if test.p_value is None:
        return None
    is_tiny = test.p_value < 1e-300 and test.threshold
    return Numeral("< 1e-300" if is_tiny else f"{test.p_value:.2g}")


def _fairness_blocks(fairness: Fairness, style: Style) -> list[Block]:
    rows: list[list[Figure]] = [
        [test.name, _p_value(test), f"SUSPECT. {test.message}" if test.suspect else test.message]
        for test in fairness.tests
    ]
    return [
        Heading("Tests of the deal"),
        Table(("Test", "p-value", "Finding"), rows),
        "Each gives the count that is farthest from what is expected. All together, they call a"
        f" fair log suspect at most {one_in(fairness.false_alarm_rate)} times. To pass them is no"
        " proof: a short log can hide a bad shuffle.",
        *style.hint("{strict} fails an audit on a suspect deal."),
    ]


def _cause_blocks(cause: Cause, style: Style) -> list[Block]:
    details = list(cause.details[:_MOST_DETAILS])
    if more := len(cause.details) - len(details):
        details.append(f"And so on, in {counted(more, 'more situation')}.")
    where = f"{counted(cause.count, 'fault')}, on {_lines(cause.first_lines, cause.count)}"
    hint = style.hint(_HINTS[cause.kind]) if cause.kind in _HINTS else []
    return [f"{cause.description} ({cause.kind}): {where}", Items(details), *hint]


def _followed_blocks(result: Audit, follows: Followed, style: Style) -> list[Block]:
    name = result.assumptions.tableau.name
    edges: list[list[Figure]] = [
        [key, Share(odds.house_edge), Share(follows.analysis.bets[key].house_edge)]
        for key, odds in result.analysis.bets.items()
    ]
    blocks: list[Block] = [
        Heading("The log is consistent with another tableau"),
        Table(("Situation", name, "as logged"), list(map(astuple, follows.differences))),
        Table(("House edge", name, "as logged"), edges),
    ]
    unseen = f"Never seen, and so taken from {name}: {'; '.join(follows.unseen)}."
    blocks.append(unseen if follows.unseen else "Every cell of the chart was seen.")
    if len(result.faults) < _FEW_FAULTS:
        blocks.append("So few faults could also be chance slips; a longer log would tell.")
    if follows.coups_to_show_in_rates:
        rough = int(float(f"{follows.coups_to_show_in_rates:.2g}"))
        blocks.append(
            f"Outcome rates alone would need about {rough:,} coups to show this, with a power of"
            f" {percent_in_full(follows.power)}: half of such logs would still hide it."
        )
    if result.saved_tableau:
        return [*blocks, f"Saved as {result.saved_tableau}."]
    return [*blocks, *style.hint("{save_tableau:FILE} writes it as a file.")]


def _rate_blocks(result: Audit) -> list[Block]:
    rates = {label_of(name): rate for name, rate in result.outcomes.items()}
    rates |= {f"RTP of {key}": rate for key, rate in result.rtp.items()}
    rows = [[label, *figures_data(rate).values()] for label, rate in rates.items()]
    note = f"A tolerance is {STANDARD_ERRORS} standard errors either way."
    if not result.reading.settlement_checked:
        note += " Each RTP is that of one unit staked on every coup."
    if any(rate.verdict.startswith("too short") for rate in rates.values()):
        note += " Where the log is too short, a rate could be a point off and not show it."
    table = Table(("Rate", "Coups", "Observed", "Exact", "Tolerance", "Verdict"), rows)
    return [Heading("Rates"), table, f"{note} Rates never fail an audit."]


def finding_blocks(result: Audit, style: Style) -> list[Block]:
    """Lay out all that follows the headline: coverage, faults, tests, rates and reading."""
    return [
        _coverage_facts(result, style),
        *(block for cause in result.causes for block in _cause_blocks(cause, style)),
        *(_followed_blocks(result, result.follows, style) if result.follows else []),
        *_fairness_blocks(result.fairness, style),
        *_rate_blocks(result),
        Heading("How the log was read"),
        _reading_facts(result),
    ]

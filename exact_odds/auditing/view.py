"""An audit's verdict."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import chain
from typing import Any

from exact_odds.auditing import Audit
from exact_odds.auditing.fairness import DealTest, Fairness
from exact_odds.auditing.findings import FIRST_LINES, Cause
from exact_odds.auditing.followed import Followed
from exact_odds.auditing.rates import STANDARD_ERRORS, Rate
from exact_odds.errors import listed, quoted
from exact_odds.output.definitions import tableau_data
from exact_odds.output.document import Block, Document, Facts, Heading, Items, Table
from exact_odds.output.figures import (
    Figure,
    Numeral,
    Share,
    Style,
    in_full,
    one_in,
    percent_in_full,
)
from exact_odds.output.views.assumed import document
from exact_odds.output.views.edges import OUTCOME_LABELS, analysis_data

_MOST_DETAILS = 6
_FEW_FAULTS = 10
_WITHOUT_LINES = ("JSON", "SQLite", "Parquet")


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _lines(lines: Sequence[int], count: int) -> str:
    shown = ", ".join(map(str, lines[:FIRST_LINES]))
    return f"line{'s' * (len(lines) > 1)} {shown}{', ...' * (count > FIRST_LINES)}"


def verdict_of(result: Audit) -> str:
    """The headline. It is a bare "No faults" only if all was replayed and nothing is suspect."""
    coups = _counted(result.coups, "coup")
    if result.faults:
        suspect = ", and the deal is suspect" * result.fairness.suspect
        return f"{_counted(len(result.faults), 'fault')} in {coups}{suspect}"
    if result.fairness.suspect:
        return f"The deal is suspect, though none of {coups} was found to break a rule"
    if not result.replayed:
        return f"No faults in {coups}, but no cards: the drawing rules were not checked"
    if result.replayed < result.coups:
        return f"No faults in {coups}, but only {result.replayed:,} had cards to replay"
    return f"No faults in {coups}"


def _coverage_facts(result: Audit) -> Facts:
    tests = result.fairness.tests
    ran = f"the deal ({sum(test.run for test in tests)} of {len(tests)} tests)"
    facts = [("Checked", listed([*result.checked, ran]))]
    facts += [("Not checked", what) for what in result.not_checked]
    return Facts(facts + [("Suspect", test.message) for test in tests if test.suspect])


def _reading_facts(result: Audit) -> Facts:
    reading = result.reading
    facts: list[tuple[str, Figure]] = [("Read as", reading.format)]
    if reading.format.startswith(_WITHOUT_LINES) and not reading.format.startswith("JSON Lines"):
        facts.append(("Lines", "each item or row counts as a line, from 1"))
    if reading.header_line:
        above = "; the lines above it are taken as titles" * (reading.header_line > 1)
        facts.append(("Header", f"line {reading.header_line}{above}"))
    facts.append(
        ("Columns", ", ".join(f"{r}={quoted(name)}" for r, name in reading.columns.items()))
    )
    if reading.unused_columns:
        facts.append(("Not used", listed(map(quoted, reading.unused_columns))))
    if reading.rows > result.coups:
        facts.append(("Rows", f"{reading.rows:,}; those of one coup count as one"))
    if reading.no_card:
        facts.append(("No card", f"{reading.no_card}, since tens are written another way"))
    if reading.balance:
        facts.append(("Balance", f"logged {reading.balance}"))
    facts += [
        ("Passed over", f"{what} ({len(at):,}): {_lines(at, len(at))}")
        for what, at in reading.passed_over.items()
    ]
    empty = (f"{_counted(n, 'cell')} of {role}" for role, n in reading.blank_cells.items())
    return Facts([*facts, *(("Empty", each) for each in empty)])


def _p_value(test: DealTest) -> Numeral | None:
    if test.p_value is None:
        return None
    return Numeral(
        "< 1e-300" if 0 <= test.p_value < 1e-300 and test.threshold else f"{test.p_value:.2g}"
    )


def _fairness_blocks(fairness: Fairness) -> list[Block]:
    rows: list[list[Figure]] = [
        [test.name, _p_value(test), "SUSPECT. " * test.suspect + test.message]
        for test in fairness.tests
    ]
    return [
        Heading("Tests of the deal"),
        Table(("Test", "p-value", "Finding"), rows),
        f"All together, they call a fair log suspect at most {one_in(fairness.false_alarm_rate)}"
        " times. A short log can hide a bad shuffle.",
        "--strict fails an audit on a suspect deal.",
    ]


def _cause_blocks(cause: Cause) -> list[Block]:
    details = list(cause.details[:_MOST_DETAILS])
    if more := len(cause.details) - len(details):
        details.append(f"And so on, in {_counted(more, 'more situation')}.")
    where = f"{_counted(cause.count, 'fault')}, on {_lines(cause.first_lines, cause.count)}"
    return [f"{cause.description} ({cause.kind}): {where}", Items(details)]


def _followed_blocks(result: Audit, follows: Followed, saved: str | None) -> list[Block]:
    name = result.assumptions.tableau.name
    edges: list[list[Figure]] = [
        [key, Share(odds.house_edge), Share(follows.analysis.bets[key].house_edge)]
        for key, odds in result.analysis.bets.items()
    ]
    blocks: list[Block] = [
        Heading("The log is consistent with another tableau"),
        Table(
            ("Situation", name, "as logged"), [[*asdict(d).values()] for d in follows.differences]
        ),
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
    return [*blocks, f"Saved as {saved}." if saved else "--save-tableau FILE writes it as a file."]


def _rate_data(rate: Rate) -> dict[str, Figure]:
    return asdict(rate) | {
        key: Share(getattr(rate, key)) for key in ("observed", "exact", "tolerance")
    }


def _rate_blocks(result: Audit) -> list[Block]:
    rates = {OUTCOME_LABELS[name]: rate for name, rate in result.outcomes.items()}
    rates |= {f"RTP of {key}": rate for key, rate in result.rtp.items()}
    rows = [[label, *_rate_data(rate).values()] for label, rate in rates.items()]
    note = f"A tolerance is {STANDARD_ERRORS} standard errors either way."
    if not result.reading.settlement_checked:
        note += " Each RTP is that of one unit staked on every coup."
    if any(rate.verdict.startswith("too short") for rate in rates.values()):
        note += " Where the log is too short, a rate could be a point off and not show it."
    table = Table(("Rate", "Coups", "Observed", "Exact", "Tolerance", "Verdict"), rows)
    return [Heading("Rates"), table, f"{note} Rates never fail an audit."]


def audit_document(result: Audit, style: Style, saved: str | None = None) -> Document:
    blocks: list[Block] = [
        Heading(verdict_of(result)),
        _coverage_facts(result),
        *(block for cause in result.causes for block in _cause_blocks(cause)),
    ]
    follows: dict[str, Any] | None = None
    if other := result.follows:
        blocks += _followed_blocks(result, other, saved)
        follows = {
            "tableau": tableau_data(other.tableau),
            "differences": list(map(asdict, other.differences)),
            "unseen": other.unseen,
            "coups_to_show_in_rates": other.coups_to_show_in_rates,
            "power": Share(other.power),
            **analysis_data(other.analysis),
        }
    data = {
        "verdict": verdict_of(result),
        "passed": result.passed,
        "checked": result.checked,
        "not_checked": result.not_checked,
        "reading": asdict(result.reading),
        "coups": result.coups,
        "replayed": result.replayed,
        "fault_count": len(result.faults),
        "causes": list(map(asdict, result.causes)),
        "follows": follows,
        "fairness": asdict(result.fairness),
        "outcomes": {name: _rate_data(rate) for name, rate in result.outcomes.items()},
        "rtp": {key: _rate_data(rate) for key, rate in result.rtp.items()},
        "faults": map(vars, result.faults),
    }
    terms = result.assumptions.terms
    more: list[tuple[str, str, Any]] = []
    if terms.chip and not terms.stake:
        more.append(("Chip", in_full(terms.chip), terms.chip))
        more.append(("Rounding", terms.rounding, terms.rounding))
    # CSV has one table, so a suspect deal is a row of it, with no line.
    doubts: list[dict[str, Figure]] = [
        {"line": None, "kind": f"suspect-{test.name}", "message": test.message}
        for test in result.fairness.tests
        if test.suspect
    ]
    records = chain(map(vars, result.faults), doubts)
    blocks += [*_fairness_blocks(result.fairness), *_rate_blocks(result)]
    blocks += [Heading("How the log was read"), _reading_facts(result)]
    made = document(result.assumptions, data, blocks, records, more=more)
    return made._replace(columns=("line", "kind", "message"))

"""An audit's verdict."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from exact_odds.analysis.audit import Audit, Reading
from exact_odds.analysis.audit.findings import FIRST_LINES, Cause
from exact_odds.analysis.audit.followed import Followed
from exact_odds.analysis.audit.rates import STANDARD_ERRORS, Rate
from exact_odds.errors import listed, quoted
from exact_odds.output.definitions import tableau_data
from exact_odds.output.document import Block, Document, Facts, Heading, Items, Table
from exact_odds.output.figures import Figure, Share, Style, in_full
from exact_odds.output.views.assumed import document
from exact_odds.output.views.edges import OUTCOME_LABELS, analysis_data

_MOST_DETAILS = 6
_FEW_FAULTS = 10


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _lines(lines: Sequence[int], count: int) -> str:
    shown = ", ".join(map(str, lines[:FIRST_LINES]))
    return f"line{'s' * (len(lines) > 1)} {shown}{', ...' * (count > FIRST_LINES)}"


def _reading_facts(reading: Reading) -> Facts:
    facts: list[tuple[str, Figure]] = []
    if reading.header_line:
        above = "; the lines above it are taken as titles" * (reading.header_line > 1)
        facts.append(("Header", f"line {reading.header_line}{above}"))
    facts.append(
        ("Columns", ", ".join(f"{r}={quoted(name)}" for r, name in reading.columns.items()))
    )
    if reading.unused_columns:
        facts.append(("Not used", listed(map(quoted, reading.unused_columns))))
    facts += [
        ("Passed over", f"{what}: {_lines(at, len(at))}")
        for what, at in reading.passed_over.items()
    ]
    facts += [
        ("Not checked", f"{_counted(n, 'empty cell')} of {r}")
        for r, n in reading.blank_cells.items()
    ]
    checks = {
        "third cards": True,
        "totals": any(role.endswith("_total") for role in reading.columns),
        "winners": "winner" in reading.columns,
        "settlement": reading.settlement_checked,
    }
    return Facts([*facts, ("Checked", listed(name for name, done in checks.items() if done))])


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
        blocks.append(f"Outcome rates alone would need about {rough:,} coups to show this.")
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
    faults = _counted(len(result.faults), "fault") if result.faults else "No faults"
    blocks: list[Block] = [
        _reading_facts(result.reading),
        Heading(f"{faults} in {_counted(result.coups, 'coup')}"),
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
            **analysis_data(other.analysis),
        }
    data = {
        "reading": asdict(result.reading),
        "coups": result.coups,
        "fault_count": len(result.faults),
        "causes": list(map(asdict, result.causes)),
        "follows": follows,
        "outcomes": {name: _rate_data(rate) for name, rate in result.outcomes.items()},
        "rtp": {key: _rate_data(rate) for key, rate in result.rtp.items()},
        "faults": map(vars, result.faults),
    }
    terms = result.assumptions.terms
    more: list[tuple[str, str, Any]] = []
    if terms.chip and not terms.stake:
        more.append(("Chip", in_full(terms.chip), terms.chip))
        more.append(("Rounding", terms.rounding, terms.rounding))
    records = map(vars, result.faults)
    made = document(result.assumptions, data, blocks + _rate_blocks(result), records, more=more)
    return made._replace(columns=("line", "kind", "message"))

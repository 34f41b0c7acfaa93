"""Makes the screens of "Check a log": the first rows as read, the verdict and the faults."""

from contextlib import suppress

from exact_odds.document import Table, written
from exact_odds.document.figures import Style
from exact_odds.document.files import Download
from exact_odds.errors import InputError, OddsError
from exact_odds.fronts.calls import Request, checked
from exact_odds.fronts.screens import (
    Screen,
    ask,
    block_of,
    blocks_of,
    citation,
    problem_screen,
    style_for,
)
from exact_odds.logs import Reader
from exact_odds.logs.headings import ROLES
from exact_odds.logs.layout import role_in
from exact_odds.logs.options import assume_for_a_log
from exact_odds.questions.audit import AuditOptions
from exact_odds.questions.audit.result import Audit, finding_blocks, verdict_of

_ROWS_SHOWN, _COLUMNS_SHOWN, _FAULTS_SHOWN = 5, 60, 1_000
_RARE_DEVIATIONS = 3
_WITHIN_A_PART = ("rows", "selection")  # kinds of leftover that are not another sheet or table


def audited(request: Request) -> Screen:
    try:
        result: Audit = ask("audit", request)
    except InputError as error:
        if not (options := error.problem.suggested):
            raise
        given = request.get("columns")
        columns = [*given] if isinstance(given, list) else [given]
        columns += [value for keyword, value in options if keyword == "columns"]
        suggested = dict(options) | {"columns": "; ".join(filter(None, columns))}
        refusal = problem_screen(error.problem._replace(suggested=()), "audit")["error"]
        return {"refusal": refusal, "suggested": suggested}
    style = style_for("audit", without=("strict", "bets", "stake"))
    document = result.document(style)
    faults = [(fault.line, fault.message) for fault in result.faults[:_FAULTS_SHOWN]]
    all_replayed = result.replayed == result.coups
    doubt = "suspect" if result.fairness.suspect else "clean" if all_replayed else "partial"
    verdict, net = verdict_of(result), result.net
    if doubt == "clean" and not result.faults and net and net.expectation is not None:
        # Rules kept are no reason to show a rare win in green.
        spread = net.standard_deviation
        if spread and net.net - net.expectation > _RARE_DEVIATIONS * spread:
            doubt, verdict = "partial", f"{verdict}, but the bettors won unusually much"
    return {
        "verdict": verdict,
        "level": "faulty" if result.faults else doubt,
        "blocks": blocks_of(finding_blocks(result, style)),
        "faults": block_of(Table(("Line", "Fault"), faults)),
        "fault_count": len(result.faults),
        "has_stakes": bool(result.net or {"bet", "stake"} <= result.reading.columns.keys()),
        **citation(document.assumptions, "audit", request),
    }


def faults(request: Request) -> Download:
    document = ask("audit", request).document(Style())
    return Download("faults.csv", "".join(written(document, "csv", Style())).encode())


def preview(request: Request) -> Screen:
    """Show a log's first rows and the role given to each column, even if the log is refused."""
    try:
        options = AuditOptions(**checked(AuditOptions, request))
        reader = Reader(options.log, options, assume_for_a_log(options), needs_coups=True)
    except OddsError:
        return {"columns": [], "rows": [], "parts": [], "roles": []}
    with suppress(OddsError):
        reader.log()
    table, game = reader.table, reader.layout.game
    roles = {place: role_in(game, role) for role, place in reader.places.items()}
    header = table.header[:_COLUMNS_SHOWN]
    others = [part.name for part in table.origin.leftovers if part.kind not in _WITHIN_A_PART]
    first_rows = table.only(slice(_ROWS_SHOWN)).rows()
    return {
        # A column goes by its number where its heading would not single it out.
        "columns": [
            {"name": str(at + 1) if ";" in name else table.name_of(at), "role": roles.get(at, "")}
            for at, name in enumerate(header)
        ],
        "rows": [[cell[:40] for cell in row[: len(header)]] for row in first_rows],
        "parts": list(filter(None, [table.origin.part, *others])),
        "roles": [role_in(game, role) for role in ROLES],
    }

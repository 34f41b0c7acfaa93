"""Check a log: its first rows as they were read, the verdict, and every fault."""

from collections.abc import Iterable
from contextlib import suppress

from exact_odds.document.blocks import Table
from exact_odds.document.figures import Figure, Style
from exact_odds.document.files import Download
from exact_odds.document.writers import written
from exact_odds.errors import InputError, OddsError
from exact_odds.fronts.calls import Request, checked
from exact_odds.fronts.screens.showing import (
    Screen,
    ask,
    blocks_of,
    citation,
    problem_screen,
    style_for,
)
from exact_odds.questions.audit import QUESTION, assume_for_a_log
from exact_odds.questions.audit.logs import opened_rows
from exact_odds.questions.audit.logs.columns import find_columns
from exact_odds.questions.audit.logs.headings import ROLES
from exact_odds.questions.audit.logs.log import Layout, Log, role_in
from exact_odds.questions.audit.logs.options import layout_of, reading_taken_from
from exact_odds.questions.audit.result import Audit, finding_blocks, verdict_of
from exact_odds.reading.blocks import Rows

_ROWS_SHOWN, _COLUMNS_SHOWN, _FAULTS_SHOWN = 5, 60, 1_000


def audited(request: Request) -> Screen:
    try:
        result: Audit = ask("audit", request)
    except InputError as error:
        if not (options := error.problem.suggested):
            raise
        columns = (
            [*request.get("columns", ())]
            if isinstance(request.get("columns"), list)
            else [request.get("columns")]
        )
        columns += [value for keyword, value in options if keyword == "columns"]
        suggested = dict(options) | {"columns": "; ".join(filter(None, columns))}
        said = problem_screen(error.problem._replace(suggested=()), "audit")["error"]
        return {"refusal": said, "suggested": suggested}
    style = style_for("audit", without=("strict", "bets", "stake"))
    document = result.document(style)
    faults: list[list[Figure]] = [
        [each.line, each.message] for each in result.faults[:_FAULTS_SHOWN]
    ]
    whole = result.replayed == result.coups
    doubt = "suspect" if result.fairness.suspect else "clean" if whole else "partial"
    return {
        "verdict": verdict_of(result),
        "level": "faulty" if result.faults else doubt,
        "blocks": blocks_of(finding_blocks(result, style)),
        "faults": blocks_of([Table(("Line", "Fault"), faults)])[0],
        "fault_count": len(result.faults),
        "has_stakes": bool(result.net or {"bet", "stake"} <= result.reading.columns.keys()),
        **citation(document.assumptions, "audit", {"log": request["log"]} | request),
    }


def faults(request: Request) -> Download:
    document = ask("audit", request).document(Style())
    return Download("faults.csv", "text/csv", "".join(written(document, "csv", Style())).encode())


def preview(request: Request) -> Screen:
    """Whatever can be shown of a log, even if it is refused."""
    with suppress(OddsError):
        options = checked(QUESTION.options, request)
        log, reading = options.pop("log"), reading_taken_from(options)
        with opened_rows(log, _first_rows) as read:
            return read(layout_of(reading, assume_for_a_log(None, options)))
    return {"columns": [], "rows": [], "parts": [], "roles": []}


def _first_rows(log: Log, blocks: Iterable[Rows], layout: Layout) -> Screen:
    block, places = next(iter(blocks), Rows([], [])), {}
    with suppress(OddsError):
        places = {
            place: role_in(layout.game, role) for role, place in find_columns(block, layout).items()
        }
    header = block.header[:_COLUMNS_SHOWN]
    others = [each.name for each in log.leftovers if each.kind != "rows"]
    return {
        "columns": [
            # A column goes by its number where its heading would not single it out.
            {
                "name": name
                if name and ";" not in name and header.count(name) == 1
                else str(at + 1),
                "role": places.get(at, ""),
            }
            for at, name in enumerate(header)
        ],
        "rows": [[cell[:40] for cell in row[: len(header)]] for row in block.rows[:_ROWS_SHOWN]],
        "parts": list(filter(None, [log.part, *others])),
        "roles": [role_in(layout.game, role) for role in ROLES],
    }

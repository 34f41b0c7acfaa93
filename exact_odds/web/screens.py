"""Results as the page shows them. Every figure is worded here, so the page rounds nothing."""

import shlex
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from exact_odds.analysis.edges import Analysis, analyze
from exact_odds.analysis.session import Session, session
from exact_odds.auditing import Audit, audit
from exact_odds.auditing.view import verdict_of
from exact_odds.catalog import bet_names, load_bet, load_tableau, system_names, tableau_names
from exact_odds.catalog.betting_systems import load_system
from exact_odds.errors import InputError, located
from exact_odds.inputs.numbers import read_amount
from exact_odds.output.definitions import bet_fields
from exact_odds.output.document import Block, Document, Facts, Heading, Items, Table
from exact_odds.output.figures import Figure, Numeral, Share, Style
from exact_odds.output.views.edges import paytable_document
from exact_odds.output.views.enclosed import money
from exact_odds.output.views.session import range_text
from exact_odds.output.writers import document_of
from exact_odds.version import __version__
from exact_odds.web.calls import Request, call, command_line

STYLE = Style()
Screen = dict[str, Any]


def _block(block: Block) -> Screen:
    if isinstance(block, Table):
        rows = [list(map(STYLE.text, row)) for row in block.rows]
        return {
            "kind": "table",
            "columns": block.columns,
            "rows": rows,
            "numeric": block.numeric_columns(),
        }
    if isinstance(block, Facts):
        return {"kind": "facts", "rows": [[label, STYLE.text(v)] for label, v in block.pairs]}
    if isinstance(block, Items):
        return {"kind": "items", "rows": [[text] for text in block.texts]}
    if isinstance(block, str):
        return {"kind": "text", "text": block}
    return {"kind": "heading" if isinstance(block, Heading) else "text", "text": block.text}


def blocks_of(blocks: Iterable[Block]) -> list[Screen]:
    return list(map(_block, blocks))


def citation(assumptions: Facts, command: str, request: Request) -> Screen:
    return {"assumptions": _block(assumptions), "command": command_line(command, request)}


def tiles(pairs: Iterable[tuple[str, Figure]]) -> list[list[str]]:
    return [[label, STYLE.text(figure)] for label, figure in pairs]


def catalog(_: Request) -> Screen:
    bets = {key: load_bet(key) for key in bet_names(all=True)}
    return {
        "version": __version__,
        "bets": {key: {"name": bet.name, "fields": bet_fields(bet)} for key, bet in bets.items()},
        "tableaux": {name: load_tableau(name).rule for name in tableau_names()},
        "systems": {
            name: [(system := load_system(name)).name, system.rule] for name in system_names()
        },
    }


def without_column(table: Table, name: str) -> Table:
    kept = [at for at, column in enumerate(table.columns) if column != name]
    return Table([table.columns[at] for at in kept], [[r[at] for at in kept] for r in table.rows])


def paytable_screen(analysis: Analysis, request: Request) -> Screen:
    (odds,) = analysis.bets.values()
    document = paytable_document(analysis, STYLE)
    exact: list[list[Figure]] = [
        [line.name, Numeral(line.probability), Numeral(line.contribution), line.ways]
        for line in odds.lines
    ]
    fractions: list[Block] = [
        Heading("Exact fractions"),
        Table(("Line", "Probability", "Contribution", "Ways"), exact),
    ]
    blocks = [without_column(b, "Ways") if isinstance(b, Table) else b for b in document.blocks[1:]]
    return {
        "blocks": blocks_of([*blocks, *fractions]),
        **citation(document.assumptions, "paytable", request),
    }


def paytable(request: Request) -> Screen:
    analysis = call(analyze, request)
    if len(analysis.bets) > 1:
        raise InputError("a paytable is of one bet. Name one.")
    return paytable_screen(analysis, request)


def planned(request: Request) -> Screen:
    for place, wager in enumerate(request["wagers"]):
        with located(f"--amount-{place}"):  # each has a field of its own
            read_amount(wager.partition("=")[2])
    result: Session = call(session, request)
    found, document = result.session, document_of(result, STYLE)
    figures: list[tuple[str, Figure]] = [("Ends ahead", Share(found.ahead))]
    figures += [("Ruin", Share(found.ruin))] if result.play.bankroll else []
    figures += [("Reaches the goal", Share(found.goal))] if result.play.goal else []
    figures.append(("Expected net", money(found.expectation, STYLE)))
    bars = [
        {
            "range": range_text(bar),
            "chance": STYLE.text(Share(bar.probability)),
            "size": bar.probability.decimal,
            "behind": bar.high is not None and (bar.high < 0 or bar.high == 0 != bar.low),
        }
        for bar in found.histogram
        if bar.probability.value
    ]
    summary = document.data["summary"]
    return {
        "tiles": tiles(figures),
        "summary": summary,
        "bars": bars,
        "blocks": blocks_of(document.blocks[len(summary) + 1 :]),  # after the chart in text
        **citation(document.assumptions, "session", request),
    }


def audited(request: Request) -> Screen:
    try:
        result: Audit = call(audit, request)
    except InputError as error:
        if not (options := error.with_flags.partition("This fits the first rows: ")[2]):
            raise
        return {
            "refusal": str(error).partition(" Name them with")[0],
            "suggested": _suggested(options),
        }
    document: Document = document_of(result, STYLE)
    whole = result.replayed == result.coups
    doubt = "suspect" if result.fairness.suspect else "clean" if whole else "partial"
    return {
        "verdict": verdict_of(result),
        "level": "faulty" if result.faults else doubt,
        "blocks": blocks_of(b for b in document.blocks[1:] if not str(b).startswith("--")),
        **citation(document.assumptions, "audit", {"log": request["log"]} | request),
    }


def _suggested(options: str) -> Screen:
    words = shlex.split(options)
    pairs = list(pairwise(words))
    return {
        "columns": [value for name, value in pairs if name == "--column"],
        "card_order": dict(pairs).get("--card-order", ""),
    }

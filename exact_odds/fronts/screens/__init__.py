"""Holds what the page's tools share. A screen is the JSON that one of those tools shows.

Screens hold every figure as text, so the page rounds nothing. They may change with any release.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from exact_odds.document import (
    Block,
    Chart,
    Command,
    Equation,
    Fact,
    Facts,
    Heading,
    Items,
    Table,
    Tiles,
    shown,
)
from exact_odds.document.analysis import Analysis
from exact_odds.document.assumed import assumed_facts
from exact_odds.document.figures import Figure, Numeral, Style, in_full
from exact_odds.document.files import Download
from exact_odds.errors import InputError, Problem
from exact_odds.fronts.calls import Request, call, checked
from exact_odds.game.cards import Card
from exact_odds.options import Option, Options
from exact_odds.options.shared import BetOptions, DigitsOption
from exact_odds.questions import Question, load_question
from exact_odds.questions.paytable import bet_blocks
from exact_odds.reading.cards import read_cards
from exact_odds.reading.numbers import read_local_amount
from exact_odds.wording import Naming

_BET_FIELDS = {
    "loses": "Loses only",
    "pays": "Pays",
    "jackpot": "Share of the jackpot",
    "multiplied_by": "Multiplied by",
}
_TOOLS = {"luck": "The patron's luck", "session": "Plan a session", "simulate": "Count a bet"}
STYLE = Style(cents=True, tools=_TOOLS)
Screen = dict[str, Any]


class DealtOption(Options):
    cards: Option[str, tuple[Card, ...]] = Option(
        "Cards dealt", "CARDS", "", read_cards, default=()
    )


def _labelling(question: str) -> Naming:
    options = [*BetOptions.offered(), DealtOption.cards, *load_question(question).options]
    labels = {option.keyword: option.label for option in options}

    def naming(keyword: str, example: str) -> str:
        label = f"“{labels.get(keyword, keyword)}”"
        return label if not example or example.isupper() else f"{label} {example}"

    return naming


def style_for(question: str, without: Iterable[str] = ()) -> Style:
    """Make the page's style for a question. Its hints leave out the options named in `without`."""
    options = load_question(question).options
    local = {option.keyword for option in options if option.local}
    return STYLE._replace(naming=_labelling(question), lacks=local.union(without))


def problem_screen(problem: Problem, question: str) -> Screen:
    """Word a problem for the page. `error` names the field; `reason`, shown under it, need not."""

    def worded(version: Problem) -> str:
        return version.worded(_labelling(question), lambda key, _: f"“{_BET_FIELDS[key]}”")

    places = tuple(place for place in problem.places if isinstance(place, str))
    return {
        "error": worded(problem),
        "field": problem.field,
        "key": problem.key,
        "reason": worded(problem._replace(places=places)),
    }


def ask(question: str, request: Request) -> Any:
    return call(load_question(question), request)


def _bars(chart: Chart, style: Style) -> Screen:
    sized = enumerate(zip(chart.table.rows, chart.sizes, strict=True))
    rows = [(at, row, size) for at, (row, size) in sized if size is not None]
    return {
        "kind": "bars",
        "label": chart.title,
        "columns": [chart.table.columns[0], chart.table.columns[chart.column]],
        "rows": [[style.text(row[0]), style.text(row[chart.column])] for _, row, _ in rows],
        "sizes": [size for _, _, size in rows],
        "losses": sum(at < chart.losses for at, _, _ in rows),
    }


def block_of(block: Block, style: Style = STYLE) -> Screen:
    if isinstance(block, Chart):
        return _bars(block, style) if block.kind == "bars" else block_of(block.table, style)
    if isinstance(block, Table):
        rows = [list(map(style.text, row)) for row in block.rows]
        numeric = block.numeric_columns()
        return {"kind": "table", "columns": block.columns, "rows": rows, "numeric": numeric}
    if isinstance(block, Facts):
        kind = "tiles" if isinstance(block, Tiles) else "facts"
        return {"kind": kind, "rows": [[label, style.text(v)] for label, v in block.pairs]}
    if isinstance(block, Items):
        return {"kind": "items", "rows": [[text] for text in block.texts]}
    if isinstance(block, Command):
        return {"kind": "command", "label": block.purpose, "text": block.line}
    if isinstance(block, Equation):
        return {"kind": "command", "label": block.label, "text": block.text}
    if isinstance(block, str):
        return {"kind": "text", "text": block}
    return {"kind": "heading", "text": block.text}


def blocks_of(blocks: Iterable[Block]) -> list[Screen]:
    return list(map(block_of, blocks))


def citation(assumptions: Sequence[Fact], question: str, request: Request) -> Screen:
    """State a result's assumptions, and the command line that gives it again."""
    if "log" in request:  # it comes first on the command line
        request = {"log": request["log"]} | request
    command = load_question(question).command_line(request)
    return {"assumptions": block_of(shown(assumptions)), "command": command}


def paytable_screen(analysis: Analysis, request: Request) -> Screen:
    ((key, odds),) = analysis.bets.items()
    exact: list[list[Figure]] = [
        [line.name, Numeral(line.probability), Numeral(line.contribution), line.ways]
        for line in odds.lines
    ]
    blocks = bet_blocks(key, analysis, STYLE, with_ways=False)
    blocks.append(Heading("Exact fractions"))
    blocks.append(Table(("Line", "Probability", "Contribution", "Ways"), exact))
    cited = citation(assumed_facts(analysis.assumptions), "paytable", request)
    return {"blocks": blocks_of(blocks), **cited}


def paytable(request: Request) -> Screen:
    analysis = ask("paytable", request)
    if len(analysis.bets) > 1:
        raise InputError("a paytable is of one bet. Name one.")
    return paytable_screen(analysis, request)


def planned(request: Request) -> Screen:
    """Make the screen of "Plan a session"."""
    from exact_odds.questions.session import result as view  # on use, since it loads numpy

    result = ask("session", request)
    document = result.document(STYLE)
    blocks, details = document.blocks, []
    if isinstance(result, view.Session):
        chart = view.final_nets(result.session.histogram, STYLE)
        blocks = [view.session_tiles(result, STYLE), *view.in_words(result, STYLE), chart]
        details = view.detail_blocks(result, STYLE)
    cited = citation(document.assumptions, "session", request)
    return {"blocks": blocks_of(blocks), "details": blocks_of(details), **cited}


def amount(request: Request) -> Screen:
    """Read an amount that was typed with the browser's decimal mark, and write it plainly."""
    return {"plain": in_full(read_local_amount(str(request["text"]), str(request["mark"])))}


def embedded(request: Request) -> Screen:
    """Show the table of edges, with its notes and assumptions, and nothing more."""
    document = ask("edges", request).document(style_for("edges"))
    edges, *others = document.blocks
    blocks = blocks_of([edges, *(block for block in others if isinstance(block, str))])
    return {"blocks": blocks, "assumptions": block_of(shown(document.assumptions))}


def answered(question: Question, request: Request) -> Screen | Download:
    """Answer any question from its form under More."""
    digits = None
    if "digits" not in question.call.takes.declared():  # so they only say how to show the result
        keywords = checked(DigitsOption, {"digits": request.pop("digits", None)})
        digits = DigitsOption(**keywords).digits
    if isinstance(result := call(question, request), Download):
        return result
    style = style_for(question.name).with_digits(digits)
    document = question.document(result, style)
    cited = citation(document.assumptions, question.name, request)
    if digits is not None:
        cited["command"] += f" {DigitsOption.digits.flag} {digits}"
    if "text" in document.verbatim:
        return {"blocks": [{"kind": "file", "text": "".join(document.verbatim["text"])}], **cited}
    return {"blocks": [block_of(block, style) for block in document.blocks], **cited}

"""The page's own answers. Every figure is worded here, so that the page rounds nothing.

They may change with any release. This module has what the tools share.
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
from exact_odds.fronts.calls import Request, call, served
from exact_odds.game.cards import Card
from exact_odds.options import Option, Options
from exact_odds.options.shared import BetOptions
from exact_odds.questions import load_question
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
    """A reader is never pointed to an option that the screen is `without`."""
    options = load_question(question).options
    local = {option.keyword for option in options if option.local}
    return STYLE._replace(naming=_labelling(question), lacks=local.union(without))


def problem_screen(problem: Problem, question: str) -> Screen:
    """`reason` is what to say under the field, which need not be named there."""

    def worded(some: Problem) -> str:
        return some.worded(_labelling(question), lambda key, _: f"“{_BET_FIELDS[key]}”")

    places = tuple(place for place in problem.places if isinstance(place, str))
    return {
        "error": worded(problem),
        "field": problem.field,
        "key": problem.key,
        "reason": worded(problem._replace(places=places)),
    }


def ask(question: str, request: Request) -> Any:
    return call(load_question(question), request)


def _bars(chart: Chart) -> Screen:
    sized = enumerate(zip(chart.table.rows, chart.sizes, strict=True))
    rows = [(at, row, size) for at, (row, size) in sized if size is not None]
    return {
        "kind": "bars",
        "label": chart.title,
        "columns": [chart.table.columns[0], chart.table.columns[chart.column]],
        "rows": [[STYLE.text(row[0]), STYLE.text(row[chart.column])] for _, row, _ in rows],
        "sizes": [size for _, _, size in rows],
        "losses": sum(at < chart.losses for at, _, _ in rows),
    }


def block_of(block: Block) -> Screen:
    if isinstance(block, Chart):
        return _bars(block) if block.kind == "bars" else block_of(block.table)
    if isinstance(block, Table):
        rows = [list(map(STYLE.text, row)) for row in block.rows]
        return {
            "kind": "table",
            "columns": block.columns,
            "rows": rows,
            "numeric": block.numeric_columns(),
        }
    if isinstance(block, Facts):
        kind = "tiles" if isinstance(block, Tiles) else "facts"
        return {"kind": kind, "rows": [[label, STYLE.text(v)] for label, v in block.pairs]}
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
    command = load_question(question).command_line(request)
    return {"assumptions": block_of(shown(assumptions)), "command": command}


def paytable_screen(analysis: Analysis, request: Request) -> Screen:
    (odds,) = analysis.bets.values()
    (key,) = analysis.bets
    exact: list[list[Figure]] = [
        [line.name, Numeral(line.probability), Numeral(line.contribution), line.ways]
        for line in odds.lines
    ]
    fractions: list[Block] = [
        Heading("Exact fractions"),
        Table(("Line", "Probability", "Contribution", "Ways"), exact),
    ]
    blocks = bet_blocks(key, analysis, STYLE, with_ways=False)
    return {
        "blocks": blocks_of([*blocks, *fractions]),
        **citation(assumed_facts(analysis.assumptions), "paytable", request),
    }


def paytable(request: Request) -> Screen:
    analysis = ask("paytable", request)
    if len(analysis.bets) > 1:
        raise InputError("a paytable is of one bet. Name one.")
    return paytable_screen(analysis, request)


def amount(request: Request) -> Screen:
    """As it was typed, with the browser's decimal mark."""
    return {"plain": in_full(read_local_amount(str(request["text"]), str(request["mark"])))}


def answered(name: str, request: Request) -> Screen | Download:
    question = served(name)
    assert question
    if isinstance(found := call(question, request), Download):
        return found
    document = question.document(found, style_for(name))
    typed = {key: value for key, value in request.items() if key != "log"}
    return {
        "blocks": [{"kind": "file", "text": "".join(document.verbatim["text"])}]
        if "text" in document.verbatim
        else blocks_of(document.blocks),
        **citation(
            document.assumptions,
            name,
            ({"log": request["log"]} if "log" in request else {}) | typed,
        ),
    }

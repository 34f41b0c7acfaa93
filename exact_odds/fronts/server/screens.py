"""Results as the page shows them. Every figure is worded here, so the page rounds nothing."""

from collections.abc import Iterable, Sequence
from typing import Any

from exact_odds.catalog import bet_names, load_bet, load_tableau, system_names, tableau_names
from exact_odds.catalog.betting_systems import load_system
from exact_odds.document.assumed import assumed_facts
from exact_odds.document.blocks import Block, Command, Fact, Facts, Heading, Items, Table, shown
from exact_odds.document.bounded import chance_text, money
from exact_odds.document.definitions import bet_fields
from exact_odds.document.figures import Figure, Numeral, Style
from exact_odds.errors import InputError, Problem
from exact_odds.fronts.server.calls import Request, call
from exact_odds.options import BETS, GAME, MONEY, TEXT, Option
from exact_odds.questions import load_question
from exact_odds.questions.audit.result import Audit, finding_blocks, verdict_of
from exact_odds.questions.edges.result import Analysis
from exact_odds.questions.paytable import bet_blocks
from exact_odds.questions.session.result import Session, detail_blocks, range_text
from exact_odds.questions.session.words import in_words
from exact_odds.reading.cards import read_cards
from exact_odds.sessions.histogram import Bar
from exact_odds.version import __version__
from exact_odds.wording import Naming

# The fields that the page has. It is never pointed to another option.
_FIELDS = {
    *("decks", "tableau", "tie_pays", "commission", "jackpot", "remove", "edge", "within"),
    *("wagers", "coups", "bankroll", "goal", "table_limit", "system"),
    *("columns", "rows", "card_order", "pattern", "winners", "card_numbers", "skip", "chip"),
}
CARDS_DEALT = Option("cards", "Cards dealt", "CARDS", "", read_cards, types=TEXT)
_BET_FIELDS = {
    "loses": "Loses only",
    "pays": "Pays",
    "jackpot": "Share of the jackpot",
    "multiplied_by": "Multiplied by",
}
STYLE = Style()
Screen = dict[str, Any]


def _labelling(question: str) -> Naming:
    options = [*GAME, *BETS, *MONEY, CARDS_DEALT, *load_question(question).options]
    labels = {option.keyword: option.label for option in options}

    def naming(keyword: str, example: str) -> str:
        label = f"“{labels.get(keyword, keyword)}”"
        return label if not example or example.isupper() else f"{label} {example}"

    return naming


def style_for(question: str) -> Style:
    keywords = {option.keyword for option in load_question(question).options}
    return Style(naming=_labelling(question), lacks=keywords - _FIELDS)


def problem_screen(problem: Problem, question: str) -> Screen:
    """`reason` is what to say under the field, which need not be named there."""

    def worded(some: Problem) -> str:
        return some._replace(suggested=()).worded(
            _labelling(question), lambda key, _: f"“{_BET_FIELDS[key]}”"
        )

    places = tuple(place for place in problem.places if isinstance(place, str))
    return {
        "error": worded(problem),
        "field": problem.field,
        "key": problem.key,
        "reason": worded(problem._replace(places=places)),
    }


def ask(question: str, request: Request) -> Any:
    return call(load_question(question), request)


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
    if isinstance(block, Command):
        return {"kind": "text", "text": f"{block.purpose}: {block.line}"}
    if isinstance(block, str):
        return {"kind": "text", "text": block}
    return {"kind": "heading" if isinstance(block, Heading) else "text", "text": block.text}


def blocks_of(blocks: Iterable[Block]) -> list[Screen]:
    return list(map(_block, blocks))


def citation(assumptions: Sequence[Fact], question: str, request: Request) -> Screen:
    command = load_question(question).command_line(request)
    return {"assumptions": _block(shown(assumptions)), "command": command}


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


def _is_behind(bar: Bar) -> bool:
    """A bar holds the nets from `low` to under `high`; or just one, if those are equal."""
    if bar.high is None:
        return False
    return bar.high < 0 if bar.low == bar.high else bar.high <= 0


def planned(request: Request) -> Screen:
    result: Session = ask("session", request)
    found, document = result.session, result.document(STYLE)
    figures: list[tuple[str, Figure]] = [("Ends ahead", chance_text(found.ahead, STYLE))]
    figures += [("Ruin", chance_text(found.ruin, STYLE))] if result.play.bankroll else []
    figures += [("Reaches the goal", chance_text(found.goal, STYLE))] if result.play.goal else []
    figures += [("Expected net", money(found.expectation, STYLE))] if found.expectation else []
    bars = [
        {
            "range": range_text(bar),
            "chance": chance_text(bar.probability, STYLE),
            "size": bar.probability.decimal,
            "behind": _is_behind(bar),
        }
        for bar in found.histogram
        if bar.probability.value
    ]
    return {
        "tiles": tiles(figures),
        "summary": list(in_words(result, STYLE)),
        "bars": bars,
        "blocks": blocks_of(detail_blocks(result, STYLE)),
        **citation(document.assumptions, "session", request),
    }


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
        return {"refusal": problem_screen(error.problem, "audit")["error"], "suggested": suggested}
    document = result.document(STYLE)
    whole = result.replayed == result.coups
    doubt = "suspect" if result.fairness.suspect else "clean" if whole else "partial"
    return {
        "verdict": verdict_of(result),
        "level": "faulty" if result.faults else doubt,
        "blocks": blocks_of(finding_blocks(result, style_for("audit"))),
        **citation(document.assumptions, "audit", {"log": request["log"]} | request),
    }

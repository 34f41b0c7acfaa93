"""The drawing chart, alone or against another."""

from typing import Any, Unpack

from exact_odds.catalog import TableauSource, load_tableau
from exact_odds.document.blocks import Document
from exact_odds.document.figures import Style
from exact_odds.document.result import Result
from exact_odds.errors import InputError, blaming
from exact_odds.game.tableau import Cell, Tableau, chart
from exact_odds.options import ANY, BETS, CARDS, MONEY, TABLEAU, Option, sent_as_file
from exact_odds.pricing.assumptions import BetOptions, assume
from exact_odds.pricing.meters import with_mean_meter
from exact_odds.questions import Question
from exact_odds.questions.edges import analysis_of, analyze
from exact_odds.questions.edges.result import Analysis
from exact_odds.questions.tableau.result import Comparison, Difference, tableau_document
from exact_odds.reading.shoes import ShoeSource
from exact_odds.wording import Phrase as Phrase, listed

TOPIC = "Look up the odds"

_AGAINST: Option[Any] = Option(
    "against",
    "Against",
    "NAME|FILE",
    "A tableau to compare with.",
    types=ANY,
    sent=sent_as_file("against.toml"),
)


def compare_tableaux(
    shoe: ShoeSource | None = None, *, against: TableauSource, **options: Unpack[BetOptions]
) -> Comparison:
    """The same bets on the same shoe, under `tableau` and under `against`.

    >>> compare_tableaux(against="italian-literal").differences[0].situation
    'Equal two-card totals'
    """
    ours = assume(shoe, options, BetOptions)
    if not ours.game.draws:
        raise InputError.phrased("in {} no hand draws. Leave out {game}.", ours.game.name)
    with blaming("against"):
        other = load_tableau(against)
    terms = with_mean_meter(ours.terms, ours.bets, ours.full_shoe, other)
    theirs = ours._replace(tableau=other, terms=terms)
    found = differences(ours.tableau, theirs.tableau)
    return Comparison(found, analysis_of(ours), analysis_of(theirs))


def differences(one: Tableau, other: Tableau) -> tuple[Difference, ...]:
    found = []
    if one.printed != other.printed:
        firsts = (f"a printed {t.printed}" if t.printed else "from the shoe" for t in (one, other))
        found.append(Difference("Player's first card", *firsts))
    if one.naturals != other.naturals:
        naturals = (listed(sorted(tableau.naturals)) or "none" for tableau in (one, other))
        found.append(Difference("Naturals", *naturals))
    if one.two_card_tie_ends_coup != other.two_card_tie_ends_coup:
        ends = ("coup ends" if t.two_card_tie_ends_coup else "play goes on" for t in (one, other))
        found.append(Difference("Equal two-card totals", *ends))
    ours, theirs = chart(one), chart(other)
    rows: dict[tuple[str, int, bool], list[Cell]] = {}
    for cell, draws in ours.items():
        if theirs.get(cell, draws) != draws:
            rows.setdefault((cell.hand, cell.total, draws), []).append(cell)
    for (*_, draws), cells in rows.items():
        actions = ("draws", "stands") if draws else ("stands", "draws")
        found += [Difference(situation, *actions) for situation in situations(cells)]
    return tuple(found)


def situations(cells: list[Cell]) -> list[str]:
    """Cells in words, those of one Banker total together: "Banker 6 against 6 or 7"."""
    thirds: dict[str, list[int]] = {}
    for hand, total, against in cells:
        name = f"{hand.title()} {total}"
        if against is not None:
            thirds.setdefault(f"{name} against", []).append(against)
        else:
            thirds[f"{name} when Player stood" if hand == "banker" else name] = []
    return [f"{name} {listed(values, 'or')}".strip() for name, values in thirds.items()]


def _chart_or_comparison(against: TableauSource | None = None, **options: Any) -> Result:
    return analyze(**options) if against is None else compare_tableaux(against=against, **options)


def _view(result: Result, style: Style) -> Document:
    return (
        tableau_document(result, style) if isinstance(result, Analysis) else result.document(style)
    )


QUESTION = Question(
    "tableau",
    _chart_or_comparison,
    [_AGAINST, *CARDS, TABLEAU, *BETS, *MONEY],
    help="Against another, it shows where the two differ and what that is worth.",
    examples=["--against french-literal"],
    view=_view,
)

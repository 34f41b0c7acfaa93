"""Chooses the view for a result and the writer for a format, and loads only those."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any

from exact_odds.output.document import SCHEMA, Document
from exact_odds.output.figures import Style
from exact_odds.result import Result

FORMATS = ("text", "json", "csv", "markdown", "latex")
_VIEWS = {  # by the class of the result
    "Advantage": "advantage.advantage_document",
    "Analysis": "edges.edges_document",
    "Audit": "exact_odds.auditing.view.audit_document",
    "Chance": "events.chance_document",
    "Chemin": "chemin.chemin_document",
    "Comparison": "tableau.comparison_document",
    "Counting": "counting.count_document",
    "Formulas": "formula.formula_document",
    "Paytables": "solving.paytables_document",
    "Promotion": "promotion.promotion_document",
    "Removal": "removal.removal_document",
    "Scores": "events.scores_document",
    "Session": "session.session_document",
    "Simulation": "simulation.simulation_document",
    "Solution": "solving.solution_document",
    "Streak": "streak.streak_document",
}


def document_of(result: Result, style: Style) -> Document:
    module, _, view = _VIEWS[type(result).__name__].rpartition(".")
    home = module if "." in module else f"{__package__}.views.{module}"
    document: Document = getattr(import_module(home), view)(result, style)
    return document


def as_dict(result: Result) -> dict[str, Any]:
    from exact_odds.output.as_json import plain

    data = document_of(result, Style()).data
    return {"schema": SCHEMA} | {key: plain(value) for key, value in data.items()}


def written(document: Document, format_name: str, style: Style) -> Iterable[str]:
    """The document's text, in pieces."""
    pieces: Iterable[str] = import_module(f"{__package__}.as_{format_name}").write(document, style)
    return pieces

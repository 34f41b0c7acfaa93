"""The chance of a run."""

from typing import Any

from exact_odds.analysis.streak import Streak
from exact_odds.output.document import Block, Document, Facts
from exact_odds.output.figures import Figure, Share, Style
from exact_odds.output.views.assumed import AFRESH, document
from exact_odds.output.views.enclosed import figure_records, how_likely


def streak_document(result: Streak, style: Style) -> Document:
    data: dict[str, Figure] = {
        "probability": Share(result.probability),
        "expected_runs": result.expected_runs,
        "per_coup": Share(result.per_coup),
    }
    labels = ("Probability", "Expected runs, a longer one counting once", "A coup extends a run")
    facts = list(zip(labels, data.values(), strict=True))
    if result.ignore:
        facts.append(("A coup is ignored", Share(result.ignored)))
        facts.append(("A coup breaks a run", Share(1 - result.per_coup - result.ignored)))
    blocks: list[Block] = [
        f"A run of {result.length:,} or more within {result.coups:,} coups has a chance of"
        f" {how_likely(result.probability, style)}.",
        Facts(facts),
    ]
    ignored = f"{result.ignore}, which neither extends nor breaks a run" if result.ignore else None
    stated: list[tuple[str, str | None, Any]] = [
        ("Condition", result.condition, result.condition),
        ("Ignore", ignored, result.ignore),
        ("Length", f"{result.length:,}", result.length),
        ("Coups", f"{result.coups:,}", result.coups),
        AFRESH,
    ]
    return document(result.assumptions, data, blocks, figure_records(data), more=stated)

"""The score matrix, and the chance of one event."""

from exact_odds.analysis.events import Chance, Scores
from exact_odds.game.cards import VALUES
from exact_odds.output.document import Document, Facts, Table
from exact_odds.output.figures import Figure, Share, Style, numeral
from exact_odds.output.views.assumed import document
from exact_odds.output.views.edges import odds_data


def scores_document(result: Scores, style: Style) -> Document:
    cells = [[odds_data(odds) for odds in row] for row in result.scores]
    rows: list[list[Figure]] = [
        [str(player), *(Share(odds.probability, percent_sign="") for odds in row)]
        for player, row in enumerate(result.scores)
    ]
    caption = (
        f"The probability{'' if style.exact else ', in percent,'} of each Player total (down)"
        " against each Banker total (across)."
    )
    return document(
        result.assumptions,
        {"total_ways": numeral(result.total_ways), "scores": cells},
        [caption, Table(["Player", *map(str, VALUES)], rows)],
        ({"player": p, "banker": b, **cells[p][b]} for p in VALUES for b in VALUES),
    )


def chance_document(result: Chance, style: Style) -> Document:
    probability = result.probability
    data: dict[str, Figure] = {
        "total_ways": numeral(result.total_ways),
        "ways": numeral(result.ways),
        "probability": Share(probability),
    }
    facts: list[tuple[str, Figure]] = [
        ("Probability", Share(probability)),
        ("Exactly", str(probability)),
        ("Chance", f"1 in {style.text(1 / probability)}" if probability else "never"),
    ]
    if result.total_ways:
        facts.append(("Ways", f"{result.ways} of {result.total_ways}"))
    stated = [("Condition", result.condition, result.condition)]
    return document(result.assumptions, data, [Facts(facts)], [data], more=stated)

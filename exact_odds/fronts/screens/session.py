"""Plan a session."""

from exact_odds.document.bounded import chance_text, money
from exact_odds.document.figures import Figure
from exact_odds.fronts.calls import Request
from exact_odds.fronts.screens.showing import STYLE, Screen, ask, blocks_of, citation, tiles
from exact_odds.questions.session.result import Session, detail_blocks, range_text
from exact_odds.questions.session.words import in_words, net_after_deal
from exact_odds.sessions.histogram import Bar


def _is_behind(bar: Bar) -> bool:
    """A bar holds the nets from `low` to under `high`; or just one, if those are equal."""
    if bar.high is None:
        return False
    return bar.high < 0 if bar.low == bar.high else bar.high <= 0


def planned(request: Request) -> Screen:
    result = ask("session", request)
    document = result.document(STYLE)
    cited = citation(document.assumptions, "session", request)
    if not isinstance(result, Session):
        return {"tiles": [], "summary": document.blocks, "bars": [], "blocks": [], **cited}
    found = result.session
    figures: list[tuple[str, Figure]] = [("Ends ahead", chance_text(found.ahead, STYLE))]
    figures += [("Ruin", chance_text(found.ruin, STYLE))] if result.play.bankroll else []
    figures += [("Reaches the goal", chance_text(found.goal, STYLE))] if result.play.goal else []
    figures += [("Expected net", money(found.expectation, STYLE))] if found.expectation else []
    if net := net_after_deal(result):
        figures.append(("With the deal", money(net, STYLE)))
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
        **cited,
    }

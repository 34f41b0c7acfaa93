"""Makes the screen of "Plan a session"."""

from exact_odds.fronts.calls import Request
from exact_odds.fronts.screens import STYLE, Screen, ask, blocks_of, citation
from exact_odds.questions.session.result import (
    Session,
    detail_blocks,
    final_nets,
    in_words,
    session_tiles,
)


def planned(request: Request) -> Screen:
    result = ask("session", request)
    document = result.document(STYLE)
    blocks, details = document.blocks, []
    if isinstance(result, Session):
        chart = final_nets(result.session.histogram, STYLE)
        blocks = [session_tiles(result, STYLE), *in_words(result, STYLE), chart]
        details = detail_blocks(result, STYLE)
    cited = citation(document.assumptions, "session", request)
    return {"blocks": blocks_of(blocks), "details": blocks_of(details), **cited}

"""Any served question, with its result as it is laid out for every format."""

from exact_odds.document.files import Download
from exact_odds.fronts.calls import Request, call, served
from exact_odds.fronts.screens.showing import Screen, blocks_of, citation, style_for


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

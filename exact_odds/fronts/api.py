"""Answers an API request: takes a route and a JSON object, and returns JSON or a download."""

import json
import re
import warnings
from decimal import Decimal
from importlib import import_module
from typing import NamedTuple
from urllib.parse import parse_qs

from exact_odds.document import Result, written
from exact_odds.document.figures import Style
from exact_odds.document.files import Download
from exact_odds.errors import InputError, NoEffectWarning, OddsError, OddsWarning, our_warnings
from exact_odds.fronts.calls import Request, call, log_keyword, served, served_names
from exact_odds.fronts.screens import Screen, answered, problem_screen
from exact_odds.questions import Question
from exact_odds.reading import check_nesting, too_deep
from exact_odds.reading.files import Inline, sealed
from exact_odds.reading.records import object_of
from exact_odds.wording import quoted, suggestion

JSON = "application/json"
Warned = list[OddsWarning]


class Answer(NamedTuple):
    status: int
    body: bytes
    media_type: str = JSON
    file_name: str | None = None  # if it is a download
    warnings: tuple[str, ...] = ()


def refusal(message: str, status: int = 400, field: str | None = None) -> Answer:
    return Answer(status, json.dumps({"error": message, "field": field}).encode())


# By route: a function in `screens`, loaded on use, and the question whose labels its messages use.
_SCREENS = {
    "page/catalog": ("catalog.catalog", "edges"),
    "page/questions": ("catalog.questions", "edges"),
    "page/amount": ("amount", "edges"),
    "page/embed": ("embedded", "edges"),
    "page/cards": ("live.split", "edges"),
    "page/live": ("live.table", "edges"),
    "page/trend": ("live.trend", "edges"),
    "page/paytable": ("paytable", "paytable"),
    "page/design": ("design.priced", "paytable"),
    "page/open": ("design.opened", "audit"),
    "page/search": ("design.search", "solve"),
    "page/effects": ("count.effects", "removal"),
    "page/count": ("count.simulated", "simulate"),
    "page/session": ("planned", "session"),
    "page/audit": ("audit.audited", "audit"),
    "page/preview": ("audit.preview", "audit"),
    "page/faults": ("audit.faults", "audit"),
}
_ANY_QUESTION = "page/ask/"


def question_for(route: str) -> Question | None:
    """Find the question behind a route, or None if there is no such route."""
    return served(_SCREENS[route][1] if route in _SCREENS else route.removeprefix(_ANY_QUESTION))


def no_such_route(route: str) -> Answer:
    return refusal(f"there is no {quoted(route)}. {suggestion(route, served_names())}", 404)


def _request_of(body: bytes, may_be_a_log: bool) -> Request:
    def refuse(constant: str) -> None:
        raise ValueError(f"{constant} is not a number")

    try:  # numbers stay decimal, so that none passes through a float
        request = json.loads(
            body.strip() or b"{}",
            parse_float=Decimal,
            parse_constant=refuse,
            object_pairs_hook=object_of,
        )
    except InputError as error:
        raise error.but(blamed=str(error.problem.key[0])) from None
    except (ValueError, ArithmeticError) as error:
        upload = ", or send a log with the Content-Type application/octet-stream"
        fix = f"Correct it{upload if may_be_a_log else ''}."
        cause = quoted(error, limit=120)
        raise InputError(f"the request is not valid JSON ({cause}). {fix}") from None
    except RecursionError:
        raise too_deep() from None
    if not isinstance(request, dict):
        raise InputError('the request is not a JSON object. Send one like {"decks": 6}.')
    check_nesting(request)
    return request


def answer(route: str, body: bytes, upload: Inline | None = None) -> Answer:
    """Answer one request, turning any error into a refusal. `upload` is a log sent as a file.

    A process may run only one call at a time, since the warnings that it collects are global.
    """
    if not (question := question_for(route)):
        return no_such_route(route)
    is_screen, keyword = route.startswith("page/"), log_keyword(question)
    try:
        with sealed(), warnings.catch_warnings(record=True, action="always") as caught:
            request = _request_of(body, may_be_a_log=bool(keyword))
            if upload and keyword:
                request = _with_switches_read(request, question) | {keyword: upload}
            result = _screen(route, question, request) if is_screen else call(question, request)
            reply = _reply(result, question, our_warnings(caught))
            if is_screen:  # whose warnings are in its body
                return reply
            return reply._replace(warnings=tuple(dict.fromkeys(map(str, our_warnings(caught)))))
    except OddsError as error:
        if is_screen:
            return Answer(400, json.dumps(problem_screen(error.problem, question.name)).encode())
        return refusal(str(error), field=error.field)
    except MemoryError:
        return refusal("this job ran out of memory. Ask for less, or use the command line.", 500)
    except Exception as error:
        cause = f"{type(error).__name__}: {quoted(error, limit=200)}"
        return refusal(f"a fault in baccarat-odds ({cause}). Please report it.", 500)


def uploaded(query: str, content: bytes) -> tuple[bytes, Inline]:
    """Turn an upload's query string and body into the JSON body and the log that `answer` takes."""
    given = parse_qs(query, keep_blank_values=True)
    keywords = {key: got if got[1:] else got[0] for key, got in given.items()}
    name = re.sub(r"[/\\]|^-$", "_", str(keywords.pop("name", ""))) or "the log"
    return json.dumps(keywords).encode(), Inline(name, content)


def _with_switches_read(request: Request, question: Question) -> Request:
    """Read a switch's "true" or "false", since an upload's query string holds only text."""
    switches = {option.keyword for option in question.options if option.is_switch}
    return request | {
        name: value == "true"
        for name, value in request.items()
        if name.replace("-", "_") in switches and value in ("true", "false")
    }


def _screen(route: str, question: Question, request: Request) -> Screen | Download:
    if route not in _SCREENS:
        return answered(question, request)
    module, _, function = f"exact_odds.fronts.screens.{_SCREENS[route][0]}".rpartition(".")
    screen: Screen | Download = getattr(import_module(module), function)(request)
    return screen


def _reply(result: Download | Result | Screen, question: Question, warned: Warned) -> Answer:
    if isinstance(result, Download):
        return Answer(200, result.content, result.media_type, result.name)
    if isinstance(result, Result):
        pieces = written(question.document(result, Style()), "json", Style())
        return Answer(200, "".join(pieces).encode())
    # All the tools share the table's rules, so a rule that has no effect is not worth a warning.
    problems = (w.problem for w in warned if not isinstance(w, NoEffectWarning))
    notes = dict.fromkeys(problem_screen(problem, question.name)["error"] for problem in problems)
    return Answer(200, json.dumps({"warnings": list(notes), **result}).encode())

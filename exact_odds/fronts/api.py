"""The API: a command's name and a JSON object in, the command's JSON out."""

import json
import re
import warnings
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple
from urllib.parse import parse_qs

from exact_odds.document import written
from exact_odds.document.figures import Style
from exact_odds.document.files import Download
from exact_odds.errors import InputError, NoEffectWarning, OddsError, OddsWarning
from exact_odds.fronts.calls import Request, call, log_keyword, served, served_names
from exact_odds.fronts.screens import problem_screen
from exact_odds.questions import Question
from exact_odds.reading import check_nesting, too_deep
from exact_odds.reading.files import Inline, sealed
from exact_odds.reading.records import object_of
from exact_odds.wording import quoted, suggestion

JSON = "application/json"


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
    "page/cards": ("live.split", "edges"),
    "page/live": ("live.table", "edges"),
    "page/trend": ("live.trend", "edges"),
    "page/paytable": ("paytable", "paytable"),
    "page/design": ("design.priced", "paytable"),
    "page/open": ("design.opened", "audit"),
    "page/search": ("design.search", "solve"),
    "page/effects": ("count.effects", "removal"),
    "page/count": ("count.simulated", "simulate"),
    "page/session": ("session.planned", "session"),
    "page/audit": ("audit.audited", "audit"),
    "page/preview": ("audit.preview", "audit"),
    "page/faults": ("audit.faults", "audit"),
}
_ANY_QUESTION = "page/ask/"


def question_for(route: str) -> Question | None:
    """None if there is no such route."""
    return served(_SCREENS[route][1] if route in _SCREENS else route.removeprefix(_ANY_QUESTION))


def no_such_route(route: str) -> Answer:
    return refusal(f"there is no {quoted(route)}. {suggestion(route, served_names())}", 404)


def _request_of(body: bytes, may_be_a_log: bool) -> Request:
    def refuse(constant: str) -> None:
        raise ValueError(f"{constant} is no number")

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
        upload = (
            ", or send a log with the Content-Type application/octet-stream" if may_be_a_log else ""
        )
        raise InputError(
            f"the request is not valid JSON ({quoted(error, limit=120)}). Correct it{upload}."
        ) from None
    except RecursionError:
        raise too_deep() from None
    if not isinstance(request, dict):
        raise InputError('the request is no JSON object. Send one like {"decks": 6}.')
    check_nesting(request)
    return request


def answer(route: str, body: bytes, upload: Inline | None = None) -> Answer:
    """`upload` is a log that came as a file. One at a time in a process: warnings are global."""
    if not (question := question_for(route)):
        return no_such_route(route)
    is_screen, keyword = route.startswith("page/"), log_keyword(question)
    try:
        with sealed(), warnings.catch_warnings(record=True, action="always") as caught:
            request = _request_of(body, bool(keyword)) | (
                {keyword: upload} if upload and keyword else {}
            )
            if is_screen:
                return _screen(_screen_of(route, question)(request), question, caught)
            return _question(question, request, caught)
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
    """The keywords as JSON, and the log, where that is the body and they are in the query."""
    given = parse_qs(query, keep_blank_values=True)
    keywords: dict[str, object] = {
        key: each if each[1:] else each[0] for key, each in given.items()
    }
    for name in keywords.keys() & {"strict", "exact", "no_header", "no-header"}:
        keywords[name] = {"true": True, "false": False}.get(given[name][-1], given[name][-1])
    name = re.sub(r"[/\\]|^-$", "_", str(keywords.pop("name", ""))) or "the log"
    return json.dumps(keywords).encode(), Inline(name, content)


def _screen_of(route: str, question: Question) -> Callable[[Request], Any]:
    path = _SCREENS[route][0] if route in _SCREENS else "answered"
    module, _, function = f"exact_odds.fronts.screens.{path}".rpartition(".")
    screen: Callable[..., Any] = getattr(import_module(module), function)
    return screen if route in _SCREENS else partial(screen, question.name)


def _ours(caught: list[warnings.WarningMessage]) -> list[OddsWarning]:
    return [each.message for each in caught if isinstance(each.message, OddsWarning)]


def _question(
    question: Question, request: Request, caught: list[warnings.WarningMessage]
) -> Answer:
    found = call(question, request)
    if isinstance(found, Download):
        made = Answer(200, found.content, found.media_type, found.name)
    else:
        made = Answer(
            200, "".join(written(question.document(found, Style()), "json", Style())).encode()
        )
    return made._replace(warnings=tuple(dict.fromkeys(map(str, _ours(caught)))))


def _screen(found: Any, question: Question, caught: list[warnings.WarningMessage]) -> Answer:
    if isinstance(found, Download):
        return Answer(200, found.content, found.media_type, found.name)
    # The table's rules are shared by all the tools, so some are often idle.
    worth_saying = (each for each in _ours(caught) if not isinstance(each, NoEffectWarning))
    notes = dict.fromkeys(
        problem_screen(each.problem, question.name)["error"] for each in worth_saying
    )
    return Answer(200, json.dumps({"warnings": list(notes), **found}).encode())

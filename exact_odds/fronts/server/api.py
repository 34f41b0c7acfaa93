"""The API: a command's name and a JSON object in, the command's JSON out."""

import json
import warnings
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

from exact_odds.document.figures import Style
from exact_odds.document.files import Download
from exact_odds.document.writers import written
from exact_odds.errors import InputError, NoEffectWarning, OddsError, OddsWarning
from exact_odds.fronts.server import design, live, screens
from exact_odds.fronts.server.calls import Request, call, served
from exact_odds.fronts.server.screens import problem_screen
from exact_odds.reading.inline import Inline, sealed
from exact_odds.reading.limits import check_nesting, too_deep
from exact_odds.reading.records import object_of
from exact_odds.wording import quoted

JSON = "application/json"


class Answer(NamedTuple):
    status: int
    body: bytes
    media_type: str = JSON
    file_name: str | None = None  # if it is a download
    warnings: tuple[str, ...] = ()


def refusal(message: str, status: int = 400, field: str | None = None) -> Answer:
    return Answer(status, json.dumps({"error": message, "field": field}).encode())


# The page's own: results already worded and rounded. They may change with any release.
# Each has the question whose labels its messages use.
SCREENS: dict[str, tuple[Callable[[Request], Any], str]] = {
    "page/catalog": (screens.catalog, "edges"),
    "page/cards": (live.split, "edges"),
    "page/live": (live.table, "edges"),
    "page/trend": (live.trend, "edges"),
    "page/paytable": (screens.paytable, "paytable"),
    "page/design": (design.priced, "paytable"),
    "page/search": (design.search, "solve"),
    "page/report": (design.report, "report"),
    "page/session": (screens.planned, "session"),
    "page/audit": (screens.audited, "audit"),
}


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
    try:
        with sealed(), warnings.catch_warnings(record=True, action="always") as caught:
            request = _request_of(body, takes_log(route)) | ({"log": upload} if upload else {})
            return (_screen if route in SCREENS else _question)(route, request, caught)
    except OddsError as error:
        if route in SCREENS:
            said = problem_screen(error.problem, SCREENS[route][1])
            return Answer(400, json.dumps(said).encode())
        return refusal(str(error), field=error.field)
    except Exception as error:
        cause = f"{type(error).__name__}: {quoted(error, limit=200)}"
        return refusal(f"a fault in baccarat-odds ({cause}). Please report it.", 500)


def takes_log(route: str) -> bool:
    question = served(SCREENS[route][1] if route in SCREENS else route)
    return bool(question and any(option.keyword == "log" for option in question.options))


def _ours(caught: list[warnings.WarningMessage]) -> list[OddsWarning]:
    return [each.message for each in caught if isinstance(each.message, OddsWarning)]


def _question(name: str, request: Request, caught: list[warnings.WarningMessage]) -> Answer:
    question = served(name)
    assert question
    found = call(question, request)
    if isinstance(found, Download):
        made = Answer(200, found.content, found.media_type, found.name)
    else:
        made = Answer(
            200, "".join(written(question.document(found, Style()), "json", Style())).encode()
        )
    return made._replace(warnings=tuple(dict.fromkeys(map(str, _ours(caught)))))


def _screen(route: str, request: Request, caught: list[warnings.WarningMessage]) -> Answer:
    screen, question = SCREENS[route]
    if isinstance(found := screen(request), Download):
        return Answer(200, found.content, found.media_type, found.name)
    # The table's rules are shared by all the tools, so some are often idle.
    worth_saying = (each for each in _ours(caught) if not isinstance(each, NoEffectWarning))
    notes = dict.fromkeys(problem_screen(each.problem, question)["error"] for each in worth_saying)
    return Answer(200, json.dumps({"warnings": list(notes), **found}).encode())

"""The API: a command's name and a JSON object in, the command's JSON out."""

import json
import os
import warnings
from collections.abc import Callable
from decimal import Decimal
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from exact_odds.analysis.advantage import advantage
from exact_odds.analysis.chemin import chemin
from exact_odds.analysis.comparison import compare_tableaux
from exact_odds.analysis.edges import analyze
from exact_odds.analysis.events import chance, scores
from exact_odds.analysis.promotion import promotion
from exact_odds.analysis.removal import removal
from exact_odds.analysis.session import session
from exact_odds.analysis.solving import solve
from exact_odds.analysis.streak import streak
from exact_odds.auditing import audit
from exact_odds.catalog import bet_names, bet_text, key_of, load_bet
from exact_odds.errors import InputError, OddsError, OddsWarning, quoted
from exact_odds.inputs.inline import Inline, sealed
from exact_odds.inputs.limits import check_nesting, too_deep
from exact_odds.inputs.records import object_of
from exact_odds.output.document import Document
from exact_odds.output.figures import Style
from exact_odds.output.report import report
from exact_odds.output.views.catalog import catalog_document
from exact_odds.output.views.tableau import tableau_document
from exact_odds.output.writers import document_of, written
from exact_odds.result import Result
from exact_odds.web import design, live, screens
from exact_odds.web.calls import Request, call

JSON = "application/json"
_REPORTS = {
    "html": "text/html; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


class Answer(NamedTuple):
    status: int
    body: bytes
    media_type: str = JSON
    file_name: str | None = None  # if it is a download
    warnings: tuple[str, ...] = ()


def refusal(message: str, status: int = 400) -> Answer:
    return Answer(status, json.dumps({"error": message}).encode())


def _bets(name: str | None = None) -> Document:
    if name is not None:
        bet_text(name)  # refuses all but a catalog name
    names = bet_names(all=True) if name is None else [name]
    return catalog_document({key_of(each): load_bet(each) for each in names})


def _tableau(request: Request) -> Result | Document:
    if request.get("against") is not None:
        comparison: Result = call(compare_tableaux, request)
        return comparison
    if in_coup := request.keys() & {"given", "player", "banker"}:
        raise InputError(f"tableau takes no {min(in_coup)}. Leave it out, or ask for edges.")
    request.pop("against", None)
    return tableau_document(call(analyze, request), Style())


def _report(request: Request) -> Answer:
    kind = request.pop("format", None) or "html"
    if not isinstance(kind, str) or kind not in _REPORTS:
        raise InputError(f"format: there is no {quoted(kind)}. Use html or xlsx.")
    with TemporaryDirectory() as folder:
        path = os.path.join(folder, name := f"report.{kind}")
        call(report, request, output=path)
        with open(path, "rb") as file:
            return Answer(200, file.read(), _REPORTS[kind], name)


def _calling(function: Callable[..., Any]) -> Callable[[Request], Any]:
    return lambda request: call(function, request)


_LIBRARY: dict[str, Callable[..., Any]] = {
    "edges": analyze,
    "paytable": analyze,
    "bets": _bets,
    "chance": chance,
    "scores": scores,
    "removal": removal,
    "solve": solve,
    "session": session,
    "streak": streak,
    "promotion": promotion,
    "advantage": advantage,
    "chemin": chemin,
    "audit": audit,
}
COMMANDS = {name: _calling(each) for name, each in _LIBRARY.items()} | {
    "tableau": _tableau,
    "report": _report,
}
# The page's own: results already worded and rounded. They may change with any release.
SCREENS: dict[str, Callable[[Request], Any]] = {
    "page/catalog": screens.catalog,
    "page/cards": live.split,
    "page/live": live.table,
    "page/trend": live.trend,
    "page/paytable": screens.paytable,
    "page/design": design.priced,
    "page/search": design.search,
    "page/session": screens.planned,
    "page/audit": screens.audited,
}


def _request_of(body: bytes, takes_log: bool) -> Request:
    def refuse(constant: str) -> None:
        raise ValueError(f"{constant} is no number")

    try:  # numbers stay decimal, so that none passes through a float
        request = json.loads(
            body.strip() or b"{}",
            parse_float=Decimal,
            parse_constant=refuse,
            object_pairs_hook=object_of,
        )
    except InputError:
        raise
    except (ValueError, ArithmeticError) as error:
        upload = ", or send a log with the Content-Type application/octet-stream" * takes_log
        raise InputError(
            f"the request is not valid JSON ({quoted(error)}). Correct it{upload}."
        ) from None
    except RecursionError:
        raise too_deep() from None
    if not isinstance(request, dict):
        raise InputError('the request is no JSON object. Send one like {"decks": 6}.')
    check_nesting(request)
    return request


def answer(command: str, body: bytes, upload: Inline | None = None) -> Answer:
    """`upload` is a log that came as a file. One at a time in a process: warnings are global."""

    def worded(message: OddsError | OddsWarning) -> str:
        return message.with_flags if command in SCREENS else str(message)  # flags become labels

    try:
        with sealed(), warnings.catch_warnings(record=True, action="always") as caught:
            request = _request_of(body, command == "audit") | ({"log": upload} if upload else {})
            found = (COMMANDS | SCREENS)[command](request)
            notes = (worded(w.message) for w in caught if isinstance(w.message, OddsWarning))
            return _as_answer(found, tuple(dict.fromkeys(notes)))
    except OddsError as error:
        return refusal(worded(error))
    except (TypeError, AttributeError, KeyError) as error:
        return refusal(f"a value has the wrong shape ({quoted(error)}). Check it against the docs.")
    except Exception as error:
        cause = f"{type(error).__name__}: {quoted(error, limit=200)}"
        return refusal(f"a fault in baccarat-odds ({cause}). Please report it.", 500)


def _as_answer(found: Answer | Result | Document | Request, notes: tuple[str, ...]) -> Answer:
    if isinstance(found, Answer):
        return found._replace(warnings=notes)
    if isinstance(found, dict):
        return Answer(200, json.dumps({"warnings": notes, **found}).encode())
    document = document_of(found, Style()) if isinstance(found, Result) else found
    return Answer(200, "".join(written(document, "json", Style())).encode(), warnings=notes)

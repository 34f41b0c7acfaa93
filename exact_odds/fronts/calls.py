"""From a request's JSON object to a question's call."""

from decimal import Decimal
from typing import Any

from exact_odds.errors import InputError, blaming
from exact_odds.options import Options
from exact_odds.questions import QUESTION_NAMES, Question, load_question
from exact_odds.reading.files import Inline, is_content
from exact_odds.wording import listed, named, quoted, suggestion

Request = dict[str, Any]

LOG_KEYWORDS = ("log", "replay")

_JSON_TYPES = {
    bool: "boolean",
    str: "string",
    int: "number",
    Decimal: "number",
    list: "array",
    dict: "object",
}
_IN_WORDS = {
    "boolean": "true or false",
    "string": "text",
    "number": "a number",
    "array": "a list",
    "object": "an object",
}


def served(name: str) -> Question | None:
    """The question that answers this route, if any."""
    if name not in QUESTION_NAMES:
        return None
    question = load_question(name)
    if isinstance(question.served, Question):
        return question.served
    return question if question.served else None


def served_names() -> list[str]:
    return [name for name in QUESTION_NAMES if served(name)]


def call(question: Question, request: Request) -> Any:
    return question.call(**checked(question.call.takes, request))


def checked(record: type[Options], request: Request) -> Request:
    """By keyword, and as the library takes them. A request may also spell one as its flag."""
    options = record.offered()
    by_name = {each.flag.removeprefix("--"): each for each in options}
    by_name |= {each.keyword: each for each in options}
    values: Request = {}
    for name, value in request.items():
        if not (option := by_name.get(name)):
            choices = [each.keyword for each in options if not each.local]
            raise InputError(f"there is no keyword {quoted(name)}. {suggestion(name, choices)}")
        keyword = named(option.keyword)
        if option.local:
            raise InputError.phrased("{} names a file, a process or a host. Leave it out.", keyword)
        if option.keyword in values:
            raise InputError.phrased("{} is given twice. Keep one.", keyword)
        if value is None:
            continue
        if not isinstance(value, Inline) and _JSON_TYPES[type(value)] not in option.json_types:
            given = _IN_WORDS[_JSON_TYPES[type(value)]]
            wanted = listed(map(_IN_WORDS.get, option.json_types), "or")
            raise InputError.phrased("{} cannot be {}. Give {}.", keyword, given, wanted)
        with blaming(option.keyword):
            is_a_file = option.file_name and is_content(value)
            values[option.keyword] = (
                Inline.of(option.file_name, value) if is_a_file else option.sent(value)
            )
    return values


def log_keyword(question: Question) -> str | None:
    """That of its option which takes a log, if any."""
    return next((each.keyword for each in question.options if each.keyword in LOG_KEYWORDS), None)

"""Checks the JSON object of a request, and calls a question with it."""

from typing import Any

from exact_odds.errors import InputError, blaming
from exact_odds.options import Options
from exact_odds.questions import QUESTION_NAMES, Question, load_question
from exact_odds.reading.files import Inline, is_content
from exact_odds.wording import listed, named, quoted, suggestion

Request = dict[str, Any]

LOG_KEYWORDS = ("log", "replay")

_JSON_TYPES = {bool: "boolean", str: "string", list: "array", dict: "object"}  # or else a number
_IN_WORDS = {
    "boolean": "true or false",
    "string": "text",
    "number": "a number",
    "array": "a list",
    "object": "an object",
}


def served(name: str) -> Question | None:
    """Find the question that answers this command over HTTP, or None if it is not served."""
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
    """Check a request's keys and types, and return its values as the library's keywords.

    A key may be an option's keyword or the name of its flag. A null value is left out.
    """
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
        json_type = _JSON_TYPES.get(type(value), "number")
        if not isinstance(value, Inline) and json_type not in option.json_types:
            given = _IN_WORDS[json_type]
            wanted = listed(map(_IN_WORDS.get, option.json_types), "or")
            raise InputError.phrased("{} cannot be {}. Give {}.", keyword, given, wanted)
        with blaming(option.keyword):
            if option.file_name and is_content(value):
                values[option.keyword] = Inline.of(option.file_name, value)
            else:
                values[option.keyword] = option.sent(value)
    return values


def log_keyword(question: Question) -> str | None:
    """Find the keyword of the question's option that takes a log, or None if it has none."""
    return next((each.keyword for each in question.options if each.keyword in LOG_KEYWORDS), None)

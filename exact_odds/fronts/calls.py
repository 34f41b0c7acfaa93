"""Says what a request may hold: checks its JSON object, and describes it in OpenAPI 3.1."""

from typing import Any

from exact_odds.document import SCHEMA
from exact_odds.errors import InputError, blaming
from exact_odds.options import Option, Options
from exact_odds.questions import PROGRAM, QUESTION_NAMES, SUMMARIES, Question, load_question
from exact_odds.reading.files import Inline, is_content
from exact_odds.version import __version__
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

_JSON, _BYTES = "application/json", "application/octet-stream"
_OBJECT = {"type": "object", "additionalProperties": True}
_FILE = {"schema": {"type": "string", "format": "binary"}}
_ERROR = {
    "type": "object",
    "required": ["error", "field"],
    "properties": {
        "error": {"type": "string", "description": "The place, the cause and the fix."},
        "field": {"type": ["string", "null"], "description": "The keyword at fault."},
    },
}
_ANSWER = _OBJECT | {
    "required": ["schema", "assumptions"],
    "properties": {"schema": {"type": "integer", "const": SCHEMA}, "assumptions": _OBJECT},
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
    by_name = {option.flag.removeprefix("--"): option for option in options}
    by_name |= {option.keyword: option for option in options}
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


def openapi() -> dict[str, Any]:
    """Describe the served questions for programs."""
    questions = filter(None, map(served, QUESTION_NAMES))
    return {
        "openapi": "3.1.0",
        "info": {"title": PROGRAM, "version": __version__},
        "paths": {f"/api/{each.name}": {"post": _operation(each)} for each in questions},
        "components": {"schemas": {"Answer": _ANSWER, "Error": _ERROR, "Object": _OBJECT}},
    }


def _named(schema: str) -> dict[str, str]:
    return {"$ref": f"#/components/schemas/{schema}"}


def _schema(option: Option[Any, Any]) -> dict[str, Any]:
    shapes = {"object": _named("Object"), "array": {"type": "array", "items": {}}}
    types = [*option.json_types, *([] if option.required else ["null"])]
    choices = [shapes.get(name, {"type": name}) for name in types]
    return {"description": f"{option.label}. {option.help}", "anyOf": choices}


def _in_the_query(option: Option[Any, Any]) -> dict[str, Any]:
    schema: dict[str, Any] = {"type": "boolean" if option.is_switch else "string"}
    schema = {"type": "array", "items": schema} if option.repeatable else schema
    about = f"Only with an uploaded log. {option.help}"
    return {"name": option.keyword, "in": "query", "description": about, "schema": schema}


def _operation(question: Question) -> dict[str, Any]:
    options = [option for option in question.options if not option.local]
    request = {
        "type": "object",
        "properties": {option.keyword: _schema(option) for option in options},
        "required": [option.keyword for option in options if option.required],
        "additionalProperties": False,
    }
    log = log_keyword(question)
    bodies = {_JSON: {"schema": request}} | ({_BYTES: _FILE} if log else {})
    content = {_JSON: {"schema": _named("Answer")}}
    answer = {"description": "The command's JSON.", "content": content}
    download = {"description": "A file to download.", "content": {_BYTES: _FILE}}
    refusal = {"description": "A refusal.", "content": {_JSON: {"schema": _named("Error")}}}
    return {
        "operationId": question.name,
        "summary": SUMMARIES[question.name],
        "description": question.help,
        "tags": [question.topic],
        "parameters": [_in_the_query(each) for each in options if log and each.keyword != log],
        "requestBody": {"required": True, "content": bodies},
        "responses": {"200": answer if question.prints else download, "default": refusal},
    }

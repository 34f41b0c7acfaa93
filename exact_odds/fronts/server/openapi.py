"""Describes the served questions for programs, in OpenAPI 3.1."""

from typing import Any

from exact_odds.document import SCHEMA
from exact_odds.fronts.calls import log_keyword, served
from exact_odds.options import Option
from exact_odds.questions import PROGRAM, QUESTION_NAMES, SUMMARIES, Question
from exact_odds.version import __version__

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


def description() -> dict[str, Any]:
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

"""The served questions, described for programs (OpenAPI 3.1)."""

from typing import Any

from exact_odds.document.blocks import SCHEMA
from exact_odds.fronts.calls import served
from exact_odds.options import Option
from exact_odds.questions import PROGRAM, Question, listing_of, question_names
from exact_odds.version import __version__

_JSON = "application/json"
_ERROR = {
    "type": "object",
    "required": ["error", "field"],
    "properties": {
        "error": {"type": "string", "description": "The place, the cause and the fix."},
        "field": {"type": ["string", "null"], "description": "The keyword at fault."},
    },
}
_ANSWER = {
    "type": "object",
    "required": ["schema", "assumptions"],
    "properties": {"schema": {"const": SCHEMA}, "assumptions": {"type": "object"}},
}


def description() -> dict[str, Any]:
    questions = filter(None, map(served, question_names()))
    return {
        "openapi": "3.1.0",
        "info": {"title": PROGRAM, "version": __version__},
        "paths": {f"/api/{each.name}": {"post": _operation(each)} for each in questions},
        "components": {"schemas": {"Answer": _ANSWER, "Error": _ERROR}},
    }


def _schema(option: Option[Any]) -> dict[str, Any]:
    return {"title": option.label, "description": option.help, "type": list(option.types)}


def _content(schema: str) -> dict[str, Any]:
    return {_JSON: {"schema": {"$ref": f"#/components/schemas/{schema}"}}}


def _operation(question: Question) -> dict[str, Any]:
    options = [option for option in question.options if not option.local]
    listing = listing_of(f"exact_odds.questions.{question.name}")
    request = {
        "type": "object",
        "properties": {option.keyword: _schema(option) for option in options},
        "required": [option.keyword for option in options if option.required],
        "additionalProperties": False,
    }
    answer = {"description": "The command's JSON.", "content": _content("Answer")}
    download = {"description": "A file to download.", "content": {"*/*": {}}}
    return {
        "operationId": question.name,
        "summary": listing.summary,
        "description": question.help,
        "tags": [listing.topic],
        "requestBody": {"content": {_JSON: {"schema": request}}},
        "responses": {
            "200": answer if question.shown_with else download,
            "default": {"description": "A refusal, or a fault.", "content": _content("Error")},
        },
    }

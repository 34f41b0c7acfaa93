"""The questions. Each is a module or a folder here, named as its command and found by that name.

It holds a docstring, whose first line is its summary; a `TOPIC`, under which help lists it; and a
`QUESTION`, from which every front is built. Nothing is loaded until it is asked.
"""

import ast
import os
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from exact_odds.document.blocks import Document
from exact_odds.document.figures import Style
from exact_odds.document.result import Result
from exact_odds.options import OUTPUT, Option, OptionList
from exact_odds.wording import shell_word

PROGRAM = "baccarat-odds"
MAIN = "edges"  # the command that needs no name
TOPICS = (
    "Use it in a browser",
    "Look up the odds",
    "Design a bet",
    "Plan or judge a session",
    "See what skill is worth",
    "Check a game or a document",
)


class Question(NamedTuple):
    """`call` takes the `options` as keywords, and returns a `Result`.

    It may instead return a context that yields one, if it reads a file as the result is written.
    """

    name: str
    call: Callable[..., Any]
    options: OptionList
    help: str = ""  # what the summary leaves unsaid
    examples: Sequence[str] = ()  # of what follows the command's name
    view: Callable[[Any, Style], Document] | None = None  # in place of the result's own
    shown_with: OptionList = OUTPUT  # with none, `call` does its own writing
    default_format: str = "text"
    progress: str = ""  # the label of a progress bar, if `call` takes `progress`
    served: "bool | Question" = True  # over HTTP; or the question that stands for it there

    @property
    def command(self) -> str:
        return PROGRAM if self.name == MAIN else f"{PROGRAM} {self.name}"

    @property
    def all_options(self) -> OptionList:
        """With those that say how to show the result."""
        own = [option for option in self.options if option not in self.shown_with]
        return [*own, *self.shown_with]

    def document(self, result: Result, style: Style) -> Document:
        return self.view(result, style) if self.view else result.document(style)

    def command_line(self, values: Mapping[str, Any]) -> str:
        """The command that asks this with these values, which are text, paths or lists of them."""
        options = {option.keyword: option for option in self.options}
        words = []
        for keyword, value in values.items():
            for each in value if isinstance(value, list) else [value]:
                words += _arguments(options[keyword], each)
        return " ".join([self.command, *map(shell_word, words)])


def _arguments(option: Option[Any], value: Any) -> list[str]:
    if value is None or isinstance(value, bool):
        return [option.flag] if value else []
    text = os.fspath(value) if isinstance(value, os.PathLike) else str(value)
    if option.positional:
        return [f"./{text}" if text.startswith("-") else text]
    return [option.flag, text]


@cache
def question_names() -> list[str]:
    entries = (entry for entry in os.listdir(__path__[0]) if entry[0].isalpha())
    parts = map(os.path.splitext, entries)
    return sorted(name for name, extension in parts if extension in ("", ".py", ".pyc"))


def load_question(name: str) -> Question:
    question: Question = import_module(f"{__name__}.{name}").QUESTION
    return question


class Listing(NamedTuple):
    topic: str
    summary: str


def listing_of(module: str) -> Listing:
    """Read from the source: to import every question would take seconds."""
    from importlib.util import find_spec

    spec = find_spec(module)
    assert spec and spec.origin
    with open(spec.origin, "rb") as file:
        tree = ast.parse(file.read())
    constants = (node for node in tree.body if isinstance(node, ast.Assign))
    topics = [node.value for node in constants if ast.unparse(node.targets[0]) == "TOPIC"]
    if not topics or (topic := ast.literal_eval(topics[0])) not in TOPICS:
        raise LookupError(f"{module} needs a TOPIC that is one of TOPICS")
    return Listing(topic, (ast.get_docstring(tree) or "").partition("\n")[0])

"""Finds the command on a line, wherever it stands, and runs it."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from importlib import import_module
from itertools import groupby
from typing import Any

from exact_odds.errors import InputError
from exact_odds.fronts.cli.parsing import ABOUT_FLAGS, parsed
from exact_odds.fronts.cli.printer import Printer
from exact_odds.fronts.cli.progress import progress_bar
from exact_odds.options import BET, SWITCH, WAGERS
from exact_odds.questions import (
    MAIN,
    PROGRAM,
    TOPICS,
    Listing,
    Question,
    listing_of,
    question_names,
)
from exact_odds.reading.guard import guarded
from exact_odds.wording import as_flag, quoted, shell_word, suggestion

_OWN_COMMANDS = ("cite", "serve")  # those that are no questions; they are modules here


def command_names() -> list[str]:
    return [name for name in (*question_names(), *_OWN_COMMANDS) if name != MAIN]


def module_of(name: str) -> str:
    return f"{__package__}.{name}" if name in _OWN_COMMANDS else f"exact_odds.questions.{name}"


def load_command(name: str) -> Question:
    question: Question = import_module(module_of(name)).QUESTION
    return question


def listings() -> dict[str, Listing]:
    """Of every command but the main one, in the order of their topics."""
    found = {name: listing_of(module_of(name)) for name in command_names()}
    return dict(sorted(found.items(), key=lambda item: TOPICS.index(item[1].topic)))


def _first_word(arguments: Sequence[str], name: str) -> int:
    """The place of the first argument that this command would take as no option and no value."""
    options = load_command(name).all_options
    switches = [*ABOUT_FLAGS, *(option.flag for option in options if option.types == SWITCH)]
    place = 0
    while place < len(arguments) and arguments[place].startswith("-"):
        place += 1 if arguments[place] in switches or "=" in arguments[place] else 2
    return place


def _split(arguments: Sequence[str]) -> tuple[str, list[str]]:
    """The command's name, and the other arguments."""
    if arguments and arguments[0] == "help":
        return _split([*arguments[1:2], "--help"])
    names = command_names()
    candidates = (at for at, word in enumerate(arguments) if word in names)
    fitting = [at for at in candidates if _first_word(arguments, arguments[at]) == at]
    place = fitting[0] if fitting else _first_word(arguments, MAIN)
    if place >= len(arguments):
        return MAIN, list(arguments)
    if (name := arguments[place]) not in names:
        fix = suggestion(
            name, names, f"Put quotes around a value with spaces, or see {PROGRAM} -h."
        )
        raise InputError(f"there is no command {quoted(name)}. {fix}")
    return name, [*arguments[:place], *arguments[place + 1 :]]


class Line:
    """A command line."""

    def __init__(self, arguments: Sequence[str]) -> None:
        name, self.arguments = _split(arguments)
        self.question = load_command(name)

    def naming(self, keyword: str, example: str) -> str:
        known = {each.keyword: each for each in (BET, WAGERS, *self.question.all_options)}
        if not (option := known.get(keyword)):
            return as_flag(keyword, example)
        if option.positional:
            return f"the {option.label.lower()}"
        return f"{option.flag} {shell_word(example)}" if example else option.flag

    def values(self) -> dict[str, Any] | None:
        """The options that are given, as text; None once help or the version has been shown."""
        return parsed(self.question, self.arguments, self._help)

    def run(self) -> int:
        values = self.values()
        return 0 if values is None else self.answer(values)

    def answer(self, values: Mapping[str, Any]) -> int:
        question = self.question
        own = {
            each.keyword: values[each.keyword]
            for each in question.options
            if each.keyword in values
        }
        with guarded(), ExitStack() as stack:
            if not question.shown_with:
                return int(question.call(**own) or 0)
            printer = Printer(question, values, self.naming)
            with progress_bar(question.progress) as progress:
                result = question.call(**own, **progress)
            if streams := isinstance(result, AbstractContextManager):
                result = stack.enter_context(result)
            return 0 if printer.show(result, is_stream=streams) else 1

    def _help(self) -> tuple[str, str]:
        """What stands above the options, and what below."""
        question = self.question
        summary = listing_of(module_of(question.name)).summary
        examples = "".join(f"\n  {question.command} {example}" for example in question.examples)
        arguments = [f"{each.metavar}: {each.help}" for each in question.options if each.positional]
        paragraphs = [f"{summary} {question.help}", *arguments, examples and f"\b{examples}"]
        above = "\n\n".join(filter(None, paragraphs))
        if question.name != MAIN:
            return above, ""
        below = "Commands, each with its own -h:"
        for topic, group in groupby(listings().items(), lambda item: item[1].topic):
            below += f"\n\n\b\n{topic}"
            below += "".join(f"\n  {name:11}{each.summary.rstrip('.')}" for name, each in group)
        return f"Exact baccarat odds. {above}", below

"""The questions, and the table of commands.

Each question is a module here, named as its command. It holds a `QUESTION`, from which every front
is built. No module is loaded until its question is asked.
"""

import os
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any, NamedTuple

from exact_odds.document import Document, Result
from exact_odds.document.figures import Style
from exact_odds.options import Call, Option, Options
from exact_odds.options.shared import OutputOptions
from exact_odds.wording import shell_word

PROGRAM = "baccarat-odds"
MAIN = "edges"  # the command that needs no name
COMMANDS_BY_TOPIC = {
    "Use it in a browser": {"serve": "The calculator as a page, and as an HTTP API."},
    "Look up the odds": {
        "edges": "The house edge of Player, Banker and Tie, or of any bets.",
        "batch": "Edges for a table of shoes.",
        "bets": "The catalog of bets, or one bet's file.",
        "chance": "The probability of any event.",
        "paytable": "Each line of a bet, and its statistics.",
        "scores": "Each Player total against each Banker total.",
        "tableau": "The drawing chart, alone or against another.",
    },
    "Design a bet": {
        "formula": "An edge in closed form.",
        "report": "A math report, as HTML or a workbook.",
        "solve": "The payout, jackpot or paytable that gives an edge.",
    },
    "Plan or judge a session": {
        "luck": "How likely a patron's result was, and whether skill shows.",
        "promotion": "Free bets, match play, dead chips and loss rebates.",
        "session": "Money over many coups: luck, ruin, systems and rebates.",
        "streak": "The chance of a run, or the edge of a bet on one.",
    },
    "See what skill is worth": {
        "advantage": "The best bet for someone who knows about the next cards.",
        "chemin": "Chemin de fer, solved.",
        "count": "The exact worth of each running count.",
        "removal": "Effects of removal, and count tags.",
        "simulate": "What counting wins over whole shoes.",
    },
    "Check a game or a document": {
        "audit": "Replays a log of dealt coups, and tests the shuffle.",
        "deal": "One coup, played from the cards that you give.",
        "proof": "A script or a workbook that checks our figures without us.",
        "vectors": "Coups that test another program: every rule, and every pay line.",
        "cite": "Keeps the figures that a document cites current.",
    },
}
SUMMARIES = {name: text for topic in COMMANDS_BY_TOPIC.values() for name, text in topic.items()}
OF_THE_COMMAND_LINE = ("cite", "serve")  # their modules are in fronts/cli
QUESTION_NAMES = [name for name in SUMMARIES if name not in OF_THE_COMMAND_LINE]


class Question(NamedTuple):
    """A command. Its `call` returns a `Result`.

    A call that reads a file as its result is written returns a context that yields one instead.
    """

    name: str
    call: Call[Any, Any]
    help: str = ""  # what the summary leaves unsaid
    examples: Mapping[str, str] = {}  # by the question that each asks: what follows the command
    view: Callable[[Any, Style], Document] | None = None  # in place of the result's own
    shown_with: type[Options] = OutputOptions  # with no options, `call` does its own writing
    default_format: str = "text"
    progress: str = ""  # the label of a progress bar, if `call` takes `progress`
    served: "bool | Question" = True  # over HTTP; or the question that stands for it there

    @property
    def command(self) -> str:
        return PROGRAM if self.name == MAIN else f"{PROGRAM} {self.name}"

    @property
    def topic(self) -> str:
        return next(topic for topic, names in COMMANDS_BY_TOPIC.items() if self.name in names)

    @property
    def options(self) -> list[Option[Any, Any]]:
        """The options of the call, with any positional one first."""
        return sorted(self.call.takes.offered(), key=lambda option: not option.positional)

    @property
    def all_options(self) -> list[Option[Any, Any]]:
        """The options of the call, followed by those that say how to show its result."""
        shown = self.shown_with.offered()
        return [*(option for option in self.options if option not in shown), *shown]

    @property
    def prints(self) -> bool:
        return self.shown_with is not Options

    def document(self, result: Result, style: Style) -> Document:
        return self.view(result, style) if self.view else result.document(style)

    def command_line(self, values: Mapping[str, Any]) -> str:
        """Write the command that asks this question with these values, or lists of values."""
        options = {option.keyword: option for option in self.options}
        words = []
        for keyword, value in values.items():
            for each in value if isinstance(value, list) else [value]:
                words += _arguments(options[keyword], each)
        return " ".join([self.command, *map(shell_word, words)])


def _arguments(option: Option[Any, Any], value: Any) -> list[str]:
    if value is None or isinstance(value, bool):
        return [option.flag] if value else []
    text = os.fspath(value) if isinstance(value, os.PathLike) else str(value)
    if option.positional:
        return [f"./{text}" if text.startswith("-") else text]
    return [option.flag, text]


def load_question(name: str) -> Question:
    package = "exact_odds.fronts.cli" if name in OF_THE_COMMAND_LINE else __name__
    question: Question = import_module(f"{package}.{name}").QUESTION
    return question

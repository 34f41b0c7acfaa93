"""Command lines for any question and option, made from their declarations."""

import shlex
import shutil
from pathlib import Path

from exact_odds.questions import MAIN, QUESTION_NAMES, load_question
from tests.helpers import DATA, ROOT

QUESTIONS = {name: load_question(name) for name in QUESTION_NAMES}

# The files that the questions' own examples name.
FILES = {
    "coups.csv": DATA / "logs" / "clean.csv",
    "my-shoes.csv": DATA / "logs" / "clean.csv",
    "patron.csv": ROOT / "tests" / "compatibility" / "samples" / "patron.csv",
    "outcomes.csv": DATA / "logs" / "outcomes-only.csv",
    "tally.csv": ROOT / "docs" / "examples" / "tally.csv",
    "shoes.csv": ROOT / "docs" / "examples" / "shoes.csv",
}

# What makes an example quick, and the same on every run.
QUICKLY = {"simulate": "--shoes 150 --seed 1", "count": "--dealt 40"}


def lay_out_files():
    for name, source in FILES.items():
        shutil.copyfile(source, Path(name))


def without_option(words, flag):
    while flag in words:
        at = words.index(flag)
        has_value = words[at + 1 :] and not words[at + 1].startswith("--")
        words = [*words[:at], *words[at + 1 + bool(has_value) :]]
    return words


def with_option(words, *more):
    """The words with more options, each in place of any that has its flag."""
    for flag in (word for word in more if word.startswith("--")):
        words = without_option(words, flag)
    return [*words, *more]


def examples_of(question):
    """Each of its examples, as the words of a command line."""
    name = [] if question.name == MAIN else [question.name]
    quickly = shlex.split(QUICKLY.get(question.name, ""))
    return [
        with_option([*name, *shlex.split(example)], *quickly)
        for example in question.examples.values() or [""]
    ]

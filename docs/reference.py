"""Writes reference.md from the questions' declarations: python docs/reference.py"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from exact_odds.document.as_markdown import escaped
from exact_odds.logs.options import ReadingOptions
from exact_odds.options import Option, shared
from exact_odds.questions import MAIN, SUMMARIES, Question, load_question
from exact_odds.wording import listed

_INTRODUCTION = """\
# Reference

Every command and its options, generated from the code by [reference.py](reference.py). A keyword is
the option's name in [the library](library.md) and [over HTTP](api.md). [Inputs](inputs.md) has the
forms that values may take.
"""
_SHARED = {
    "The shoe": shared.ShoeOptions.offered(),
    "The rules": shared.RuleOptions.offered(),
    "The bets": shared.BetOption.offered(),
    "Payouts": shared.PayoutOptions.offered(),
    "The mean meter": shared.MeterOptions.offered(),
    "The stake": shared.StakeOption.offered(),
    "Chips": shared.ChipOptions.offered(),
    "Part of a coup": shared.CoupOptions.offered(),
    "Reading a log": ReadingOptions.offered(),
    "Output": shared.OutputOptions.offered(),
}


def _table(options: Sequence[Option[Any, Any]]) -> str:
    rows = ["| Option | Keyword | Meaning |", "|---|---|---|"]
    for option in options:
        typed = option.metavar if option.positional else f"{option.flag} {option.metavar}".strip()
        notes = {"Required.": option.required, "Repeatable.": option.repeatable}
        meaning = " ".join([escaped(option.help), *(note for note in notes if notes[note])])
        keyword = "" if option in shared.WritingOptions.offered() else f"`{option.keyword}`"
        rows.append("| `{}` | {} | {} |".format(typed.replace("|", r"\|"), keyword, meaning))
    return "\n".join(rows)


def _section(question: Question) -> str:
    options = question.all_options
    groups = {name: group for name, group in _SHARED.items() if set(group) <= set(options)}
    own = [option for option in options if not any(option in group for group in groups.values())]
    links = [f"[{name.lower()}](#{name.lower().replace(' ', '-')})" for name in groups]
    examples = "".join(f"{question.command} {example}\n" for example in question.examples.values())
    route = f" Over HTTP it is `POST /api/{question.name}`." if question.served else ""
    paragraphs = [
        f"### `{question.command}`",
        escaped(f"{SUMMARIES[question.name]} {question.help}".strip()) + route,
        examples and f"```sh\n{examples}```",
        _table(own) if own else "",
        f"It takes the options for {listed(links)}." if links else "",
    ]
    return "\n\n".join(filter(None, paragraphs))


def reference() -> str:
    commands = [
        _section(load_question(name)) for name in (MAIN, *sorted(SUMMARIES.keys() - {MAIN}))
    ]
    groups = [f"### {name}\n\n{_table(group)}" for name, group in _SHARED.items()]
    return (
        "\n\n".join([f"{_INTRODUCTION}\n## Commands", *commands, "## Shared options", *groups])
        + "\n"
    )


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(reference(), "utf-8", newline="\n")

"""Finds the command on a line, wherever it stands, and loads only that one."""

from collections.abc import Sequence
from importlib import import_module

import click

from exact_odds.assumptions import flag
from exact_odds.errors import InputError, quoted, suggestion
from exact_odds.inputs.guard import guarded

PROGRAM = "baccarat-odds"
PURPOSES = {
    "Use it in a browser": {
        "serve": "The calculator as a page, and as an HTTP API",
    },
    "Look up the odds": {
        "bets": "The catalog of bets, or one bet's file",
        "paytable": "Each line of a bet, and its statistics",
        "chance": "The probability of any event",
        "scores": "Each Player total against each Banker total",
        "tableau": "The drawing chart, alone or against another",
        "batch": "Edges for a table of shoes",
    },
    "Design a bet": {
        "solve": "The payout, jackpot or paytable that gives an edge",
        "formula": "An edge in closed form",
        "report": "A math report, as HTML or a workbook",
    },
    "Plan or judge a session": {
        "session": "Money over many coups: luck, ruin, systems and rebates",
        "streak": "The chance of a run",
        "promotion": "Free bets, match play, dead chips and loss rebates",
    },
    "See what skill is worth": {
        "removal": "Effects of removal, and count tags",
        "count": "The exact worth of each running count",
        "simulate": "What counting wins over whole shoes",
        "advantage": "The best bet for someone who knows about the next cards",
        "chemin": "Chemin de fer, solved",
    },
    "Check a game or a document": {
        "audit": "Replays a log of dealt coups, and tests the shuffle",
        "cite": "Refreshes the figures cited in Markdown files",
    },
}
COMMANDS = [name for group in PURPOSES.values() for name in group]
_OTHER_WORDS_FOR_OUT = ("--seen", "--dealt", "--out", "--used", "--burn", "--discard", "--played")
# For each option, what people type in its place, and the hint for a command that takes it.
_OTHER_WORDS = {
    "--wager": (
        ("--bet", "--stake", "--amount"),
        "Give the bet and its amount together, as in --wager banker=100.",
    ),
    "--bet": (("--wager",), "Name the bet with --bet."),
    "--coups": (("--hands", "--rounds", "--games"), "For the number of hands, use --coups."),
    "--rules": (
        ("--tableau", "--commission", "--bet"),
        "The game is solved at even money, and --rules says who may choose.",
    ),
}
_OPTIONS_FOR_BARE_WORDS = ("--wager", "--knowing", "--rules")
_NOT_IN_MARKERS = ("output", "save_tableau", "save_bet", "scheduler", "jobs")


def _command(name: str) -> click.Command:
    command: click.Command = import_module(f"{__package__}.{name or 'edges'}").command
    return command


def _first_word(arguments: Sequence[str], command: click.Command) -> int:
    """The place of the first argument that this command would take as no option and no value."""
    flags = [name for p in command.params if getattr(p, "is_flag", False) for name in p.opts]
    place = 0
    while place < len(arguments) and arguments[place].startswith("-"):
        place += 1 if arguments[place] in flags or "=" in arguments[place] else 2
    return place


def split_command(arguments: Sequence[str]) -> tuple[str, list[str]]:
    """The command's name, which is empty for the main one, and the other arguments."""
    if arguments and arguments[0] == "help":
        return split_command([*arguments[1:2], "--help"])
    named = (at for at, word in enumerate(arguments) if word in COMMANDS)
    fitting = [at for at in named if _first_word(arguments, _command(arguments[at])) == at]
    place = fitting[0] if fitting else _first_word(arguments, _command(""))
    if place >= len(arguments):
        return "", list(arguments)
    name = arguments[place]
    if name not in COMMANDS:
        fix = suggestion(
            name, COMMANDS, f"Put quotes around a value with spaces, or see {PROGRAM} -h."
        )
        raise InputError(f"there is no command {quoted(name)}. {fix}")
    return name, [*arguments[:place], *arguments[place + 1 :]]


def invoke(arguments: Sequence[str], *, in_marker: bool = False) -> int:
    name, rest = split_command(arguments)
    command = _command(name)
    line = f"{PROGRAM} {name}".strip()
    options = [option for parameter in command.params for option in parameter.opts]
    try:
        with guarded(), command.make_context(line, rest) as context:
            if in_marker:
                _check_marker(name, context)
            return int(command.invoke(context) or 0)
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.NoSuchOption as error:
        fix = suggestion(error.option_name, options, f"See {line} -h.", likeness=0.8)
        if error.option_name in _OTHER_WORDS_FOR_OUT and "--remove" in options:
            fix = "For cards that are already out, use --remove."
            fix += " For how many have been seen, use --dealt." * ("--dealt" in options)
        for option, (words, hint) in _OTHER_WORDS.items():
            if error.option_name in words and option in options:
                fix = hint
        raise InputError(f"{line} takes no option {quoted(error.option_name)}. {fix}") from None
    except click.ClickException as error:
        reason = " ".join(error.format_message().split()).rstrip(".")
        meant = [option for option in _OPTIONS_FOR_BARE_WORDS if option in options]
        if meant and "extra argument" in reason:
            reason += f". Each value follows an option, such as {meant[0]}"
        raise InputError(f"{reason}. See {line} -h.") from None


def _check_marker(name: str, context: click.Context) -> None:
    """Opening a document must not write files, reach other machines or wait for input."""
    used = [flag(key) for key in _NOT_IN_MARKERS if context.params.get(key)]
    for value in context.params.values():
        texts = value if isinstance(value, tuple) else (value,)
        used += ["standard input" for text in texts if str(text).rpartition("=")[2].strip() == "-"]
    if name in ("cite", "report", "serve"):
        used.insert(0, name)
    if used:
        raise InputError(f"a marker only prints, so it cannot use {used[0]}. Take that out.")

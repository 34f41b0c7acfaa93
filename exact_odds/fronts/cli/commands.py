"""The commands, for click. Values stay text here, since the library reads them."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import click

from exact_odds.errors import InputError
from exact_odds.fronts.cli.printer import answer
from exact_odds.options import Option, hint_for
from exact_odds.questions import (
    COMMANDS_BY_TOPIC,
    MAIN,
    PROGRAM,
    SUMMARIES,
    Question,
    load_question,
)
from exact_odds.version import __version__
from exact_odds.wording import quoted, suggestion

_ABOUT = ("--version", "-h", "--help")


class Command(click.Command):
    """A command whose question is loaded only when it is used."""

    def __init__(self, name: str) -> None:
        settings = {"help_option_names": ["-h", "--help"]}
        super().__init__(name, context_settings=settings, short_help=SUMMARIES[name])

    @cached_property
    def question(self) -> Question:
        return load_question(str(self.name))

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        if not self.params:
            self.params = list(map(_parameter, self.question.all_options))
            click.version_option(__version__, message=f"{PROGRAM} %(version)s")(self)
        return super().get_params(ctx)

    def format_help_text(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        question = self.question
        opening = "Exact baccarat odds. " if question.name == MAIN else ""
        arguments = [f"{each.metavar}: {each.help}" for each in question.options if each.positional]
        examples = "".join(f"\n  {question.command} {line}" for line in question.examples.values())
        paragraphs = [f"{opening}{self.short_help} {question.help}", *arguments]
        self.help = "\n\n".join([*paragraphs, examples and f"\b{examples}"])
        super().format_help_text(ctx, formatter)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        line, options = self.question.command, self.question.all_options
        if any(word.startswith("--vary") for word in args):  # it may supply what is required
            for parameter in self.get_params(ctx):
                parameter.required = False
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            typed = error.option_name
            flags = [*(option.flag for option in options if not option.positional), *_ABOUT]
            fix = hint_for(typed, options) or suggestion(typed, flags, f"See {line} -h.", 0.8)
            raise InputError(f"{line} takes no option {quoted(typed)}. {fix}") from None
        except click.UsageError as error:
            reason = " ".join(error.format_message().split()).rstrip(".")
            if "extra argument" in reason and not options[0].positional:
                reason += f". Each value follows an option, such as {options[0].flag}"
            raise InputError(f"{reason}. See {line} -h.") from None

    def invoke(self, ctx: click.Context) -> int:
        """Answer the question. The context's `obj`, if any, first checks the options."""
        values = {
            option.keyword: _value(option, texts)
            for option in self.question.all_options
            if (texts := ctx.params[option.keyword]) not in ((), None, False)
        }
        if ctx.obj:
            ctx.obj(self.question, values)
        return answer(self.question, values)


class Program(Command, click.Group):
    """The main command, and every other under it."""

    def __init__(self) -> None:
        super().__init__(MAIN)
        self.commands = {name: Command(name) for name in SUMMARIES if name != MAIN}
        self.invoke_without_command, self.no_args_is_help = True, False
        self.subcommand_metavar = "[COMMAND]"

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Move the command's name to the front, since options may stand before it."""
        if args[:1] == ["help"]:
            args = [*args[1:2], "--help"]
        named = (at for at, word in enumerate(args) if word in self.commands)
        fitting = (at for at in named if _first_word(args, args[at]) == at)
        place = next(fitting, _first_word(args, MAIN))
        ctx.meta["has a command"] = place < len(args)
        command, others = args[place : place + 1], [*args[:place], *args[place + 1 :]]
        return super().parse_args(ctx, [*command, *others])

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in self.commands and not ctx.resilient_parsing:
            otherwise = f"Put quotes around a value with spaces, or see {PROGRAM} -h."
            fix = suggestion(args[0], self.commands, otherwise)
            raise InputError(f"there is no command {quoted(args[0])}. {fix}")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> int:
        if ctx.meta["has a command"]:
            return int(click.Group.invoke(self, ctx))
        return super().invoke(ctx)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write("\nCommands, each with its own -h:\n")
        for topic, summaries in COMMANDS_BY_TOPIC.items():
            formatter.write(f"\n  {topic}\n")
            for name in filter(self.commands.__contains__, summaries):
                formatter.write(f"    {name:11}{summaries[name].rstrip('.')}\n")


def _first_word(arguments: Sequence[str], name: str) -> int:
    """Find the first argument that this command would take as neither an option nor its value."""
    options = load_question(name).all_options
    switches = [*_ABOUT, *(option.flag for option in options if option.is_switch)]
    place = 0
    while place < len(arguments) and arguments[place].startswith("-"):
        place += 1 if arguments[place] in switches or "=" in arguments[place] else 2
    return place


def _parameter(option: Option[Any, Any]) -> click.Parameter:
    is_a_path = "FILE" in option.metavar or option.metavar == "LOG"
    kind = click.Path(readable=False) if is_a_path else None  # which makes the shell offer files
    required = option.required
    if option.positional:
        metavar = option.metavar if required else f"[{option.metavar}]"
        count = -1 if option.repeatable else 1
        return click.Argument([option.keyword], required, nargs=count, metavar=metavar, type=kind)
    names = [option.flag, option.keyword]
    if option.is_switch:
        return click.Option(names, is_flag=True, help=option.help)
    help = f"{option.help} Repeatable." if option.repeatable else option.help
    return click.Option(
        names, metavar=option.metavar, help=help, multiple=True, required=option.required, type=kind
    )


def _value(option: Option[Any, Any], texts: Any) -> Any:
    """Take an option's value, and refuse two different ones, of which click would keep the last."""
    if option.repeatable or not isinstance(texts, tuple):
        return texts
    first, *others = dict.fromkeys(texts)
    if others:
        raise InputError(
            f"{option.flag} is given as both {quoted(first)} and {quoted(others[0])}. Keep one."
        )
    return first

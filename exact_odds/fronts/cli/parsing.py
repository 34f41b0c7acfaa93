"""From a question's options to click's. Values stay text here: the library reads them."""

from collections.abc import Callable
from typing import Any

import click

from exact_odds.errors import InputError
from exact_odds.options import SWITCH, Option, OptionList
from exact_odds.questions import MAIN, PROGRAM, Question
from exact_odds.version import __version__
from exact_odds.wording import quoted, suggestion

ABOUT_FLAGS = ("--version", "-h", "--help")

Help = Callable[[], tuple[str, str]]


def parsed(question: Question, arguments: list[str], help_texts: Help) -> dict[str, Any] | None:
    """The options that are given; None if the line only asks for help or the version."""
    parameters = [*map(_parameter, question.all_options), *_about(help_texts)]
    usage = "[COMMAND] [OPTIONS]" if question.name == MAIN else "[OPTIONS]"
    command = click.Command(
        question.name, params=parameters, add_help_option=False, options_metavar=usage
    )
    line = question.command
    try:
        values = command.make_context(line, list(arguments)).params
    except click.exceptions.Exit:
        return None
    except click.NoSuchOption as error:
        fix = _fix_for(error.option_name, question.all_options, f"See {line} -h.")
        raise InputError(f"{line} takes no option {quoted(error.option_name)}. {fix}") from None
    except click.ClickException as error:
        reason = " ".join(error.format_message().split()).rstrip(".")
        if "extra argument" in reason and not question.options[0].positional:
            reason += f". Each value follows an option, such as {question.options[0].flag}"
        raise InputError(f"{reason}. See {line} -h.") from None
    given = {option: values[option.keyword] for option in question.all_options}
    return {
        option.keyword: _value(option, texts)
        for option, texts in given.items()
        if texts not in ((), None, False)
    }


def _parameter(option: Option[Any]) -> click.Parameter:
    if option.positional:
        count = -1 if option.repeatable else 1
        metavar = option.metavar if option.required else f"[{option.metavar}]"
        return click.Argument(
            [option.keyword], required=option.required, nargs=count, metavar=metavar
        )
    names = [option.flag, option.keyword]
    if option.types == SWITCH:
        return click.Option(names, is_flag=True, help=option.help)
    help = f"{option.help} Repeatable." if option.repeatable else option.help
    return click.Option(
        names, metavar=option.metavar, help=help, multiple=True, required=option.required
    )


def _value(option: Option[Any], texts: Any) -> Any:
    """Left to itself, click would keep the last of two values and ignore the other."""
    if option.repeatable or not isinstance(texts, tuple):
        return texts
    first, *others = dict.fromkeys(texts)
    if others:
        raise InputError(
            f"{option.flag} is given as both {quoted(first)} and {quoted(others[0])}. Keep one."
        )
    return first


def _fix_for(typed: str, options: OptionList, otherwise: str) -> str:
    hints = [option.hint for option in options if typed in option.confused_with]
    flags = [*(option.flag for option in options if not option.positional), *ABOUT_FLAGS]
    return " ".join(hints) or suggestion(typed, flags, otherwise, likeness=0.8)


def _about(help_texts: Help) -> list[click.Option]:
    """Click's own --help and --version search the disk for translations on every run."""

    def whole_help(context: click.Context) -> str:
        context.command.help, context.command.epilog = help_texts()
        return context.get_help()

    def printing(names: list[str], help: str, text: Callable[[click.Context], str]) -> click.Option:
        def show(context: click.Context, _: click.Parameter, asked: bool) -> None:
            if asked:
                click.echo(text(context))
                context.exit()

        return click.Option(names, help=help, is_flag=True, is_eager=True, callback=show)

    return [
        printing(["--version"], "Show the version and exit.", lambda _: f"{PROGRAM} {__version__}"),
        printing(["-h", "--help"], "Show this message and exit.", whole_help),
    ]

"""The math report: one layout, written as an HTML page or as a workbook."""

import os
import shlex
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any, Unpack

from exact_odds.analysis.dossier import dossier_of
from exact_odds.assumptions import Assumptions, Options, assume, flag
from exact_odds.errors import InputError, extra, located, quoted
from exact_odds.inputs.files import Source, extension
from exact_odds.inputs.guard import claim, guarded
from exact_odds.inputs.numbers import Number, read_integer, read_rate
from exact_odds.inputs.shoes import ShoeSource
from exact_odds.output.figures import DEFAULT_DIGITS, Style
from exact_odds.output.files import whole_file
from exact_odds.output.report.layout import sections_of
from exact_odds.output.views.assumed import cards_text, labelled_text, removed_counts

_MAX_DIGITS = 12  # a workbook's numbers are doubles; the exact fractions are there as text


def report(
    shoe: ShoeSource | None = None,
    *,
    output: Source,
    confidence: Number | None = None,
    digits: int | str | None = None,
    **options: Unpack[Options],
) -> None:
    """Write the math report on the bets to `output`, an .html or .xlsx file.

    `confidence`, 95% by default, is the level of the volatility index and of the RTP bands.

    >>> report(bets="dragon-7", output="dragon-7.html")
    """
    if extension(output) == ".xlsx":
        with extra("report", "writing a workbook"):
            from exact_odds.output.report.workbook import render
    elif extension(output) in (".html", ".htm") or output == "-":
        from exact_odds.output.report.page import render
    else:
        raise InputError(
            f"--output: {quoted(output)} is no kind of report. End it in .html or .xlsx."
        )
    with located("--confidence"):
        level = read_rate("95%" if confidence is None else confidence)
        if not Fraction(1, 2) <= level <= Fraction(999_999, 1_000_000):
            raise InputError(f"{quoted(confidence)} is no confidence level. Use 50% to 99.9999%.")
    with located("--digits"):
        style = Style(DEFAULT_DIGITS if digits is None else read_integer(digits, 0, _MAX_DIGITS))
    with guarded():
        claim("--output", output)
        assumptions = assume(shoe, options)
    given = {**options, "confidence": confidence, "digits": digits}
    command = _command(assumptions, given, os.path.basename(output))
    content = render(sections_of(dossier_of(assumptions, level), command, style), style)
    with whole_file(output) as stream:
        stream.write(content)


def _command(assumptions: Assumptions, options: Mapping[str, Any], output: str) -> str:
    """The command line that makes this report again. A shoe file's counts are written out."""
    shoe = assumptions.full_shoe
    decks = "inf" if shoe.infinite else shoe.decks
    words = ["--decks", str(decks)] if decks else ["--shoe", labelled_text(shoe.composition)]
    removed = labelled_text(removed_counts(assumptions))
    player, banker = map(cards_text, assumptions.start)
    read = {
        **options,
        "remove": removed or None,
        "player": player or None,
        "banker": banker or None,
    }
    for name, value in sorted(read.items()):
        if isinstance(value, Mapping):
            is_a_file = name != "bets" or isinstance(value.get("line"), list | tuple)
            value = [value] if is_a_file else [f"{k}={_argument(v)}" for k, v in value.items()]
        for each in (
            value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
        ):
            if each is not None:
                words += ["--bet" if name == "bets" else flag(name), _argument(each)]
    return shlex.join(["baccarat-odds", "report", *words, "--output", output])


def _argument(value: object) -> str:
    if isinstance(value, Mapping):  # shaped like a file, which the reader must supply
        return str(value.get("name", "FILE"))
    if isinstance(value, Fraction):  # with its slash, a fraction reads as a share
        return f"{value.numerator}/{value.denominator}"
    return (
        os.fspath(value) if isinstance(value, os.PathLike) else str(getattr(value, "name", value))
    )

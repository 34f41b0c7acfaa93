"""A math report, as HTML or a workbook."""

import os
from fractions import Fraction
from typing import Any, Unpack

from exact_odds.document.figures import DEFAULT_DIGITS as DEFAULT_DIGITS, Style
from exact_odds.document.files import Download, whole_file
from exact_odds.document.typed import as_typed
from exact_odds.errors import InputError, extra
from exact_odds.options import (
    BETS,
    COUP,
    DIGITS,
    FORMAT,
    GAME,
    MONEY,
    OUTPUT_FILE,
    TEXT,
    Option,
    OptionList,
    one_of,
    whole,
)
from exact_odds.pricing.assumptions import Options, assume
from exact_odds.questions import Question
from exact_odds.questions.report.dossier import dossier_of
from exact_odds.questions.report.layout import sections_of
from exact_odds.reading.files import Source, extension
from exact_odds.reading.guard import claim, guarded
from exact_odds.reading.numbers import Number, read_rate
from exact_odds.reading.shoes import ShoeSource
from exact_odds.wording import Phrase as Phrase, quoted

TOPIC = "Design a bet"
_MEDIA_TYPES = {
    "html": "text/html; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def _read_confidence(value: object) -> Fraction:
    if not Fraction(1, 2) <= (level := read_rate(value)) <= Fraction(999_999, 1_000_000):
        raise InputError(f"{quoted(value)} is no confidence level. Use 50% to 99.9999%.")
    return level


_OUTPUT = OUTPUT_FILE.but(help="The report: an .html or .xlsx file.", required=True)
_FORMAT = FORMAT.but(help="html (the default) or xlsx.", reader=one_of(_MEDIA_TYPES), types=TEXT)
_CONFIDENCE = Option(
    "confidence",
    "Confidence",
    "RATE",
    "For the volatility index and RTP bands; 95% by default.",
    _read_confidence,
)
# A workbook's numbers are doubles; the exact fractions are there as text.
_DIGITS = DIGITS.but(reader=whole(0, 12))
_OPTIONS: OptionList = [_CONFIDENCE, *GAME, *BETS, *MONEY, *COUP, _DIGITS]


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
    with guarded():
        claim("output", output)
        content = _rendered(output, shoe, confidence, digits, **options)
    with whole_file(output) as stream:
        stream.write(content)


def _rendered(
    output: Source,
    shoe: ShoeSource | None = None,
    confidence: Number | None = None,
    digits: int | str | None = None,
    **options: Any,
) -> bytes:
    if extension(output) == ".xlsx":
        with extra("report", "writing a workbook"):
            from exact_odds.questions.report.workbook import render
    elif extension(output) in (".html", ".htm") or output == "-":
        from exact_odds.questions.report.page import render
    else:
        raise InputError.phrased(
            "{output}: {} is no kind of report. End it in .html or .xlsx.", quoted(output)
        )
    level = _CONFIDENCE.read("95%" if confidence is None else confidence)
    style = Style().with_digits(_DIGITS.optional(digits))
    assumptions = assume(shoe, options)
    given = {**options, "confidence": confidence, "digits": digits}
    command = QUESTION.command_line(
        as_typed(assumptions, given) | {"output": os.path.basename(output)}
    )
    return render(sections_of(dossier_of(assumptions, level, options), command, style), style)


def _download(format: str = "html", **options: Any) -> Download:
    kind = _FORMAT.read(format)
    return Download(f"report.{kind}", _MEDIA_TYPES[kind], _rendered(f"report.{kind}", **options))


QUESTION = Question(
    "report",
    report,
    [_OUTPUT, *_OPTIONS],
    help="It has what a test lab or a regulator asks for.",
    examples=["--bet banker --bet lucky-6 --output report.html"],
    shown_with=(),
    served=Question("report", _download, [_FORMAT, *_OPTIONS], shown_with=()),
)

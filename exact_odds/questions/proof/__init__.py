"""A script or a workbook with which anyone can get the same figures without this package."""

from exact_odds.document.analysis import analysis_of
from exact_odds.document.files import Download, whole_file
from exact_odds.errors import InputError, extra
from exact_odds.options import OneOf, Option, Options, taking
from exact_odds.options.shared import OddsOptions
from exact_odds.pricing.assumptions import assume
from exact_odds.questions import Question
from exact_odds.questions.proof.script import script_for
from exact_odds.reading.files import STANDARD_OUTPUT, Source, extension
from exact_odds.wording import listed, quoted


class ProofOptions(OddsOptions):
    output: Option[Source, Source | None] = Option(
        "Output",
        "FILE",
        "A .py script or an .xlsx workbook; else it prints the script.",
        local=True,
    )


class DownloadOptions(OddsOptions):
    format: Option[str, str] = Option(
        "Format", "FORMAT", "py (the default) or xlsx.", OneOf(("py", "xlsx")), default="py"
    )


@taking(ProofOptions)
def proof(options: ProofOptions) -> str | None:
    """Write a proof of the bets' house edges to `output`, a .py script or an .xlsx workbook.

    With no `output`, return the script.

    >>> "460294100/43594702723" in proof(decks=6)
    True
    """
    output = options.output
    if output is None or output in STANDARD_OUTPUT:
        return _content(".py", options).decode()
    if extension(output) not in (".py", ".xlsx"):
        raise InputError.phrased(
            "{output}: {} is not a proof's file name. End it in .py or .xlsx.", quoted(output)
        )
    content = _content(extension(output), options)
    with whole_file(output) as stream:
        stream.write(content)
    return None


def _content(kind: str, options: OddsOptions) -> bytes:
    assumptions = assume(options)
    if multiplied := [key for key, bet in assumptions.bets.items() if bet.multipliers]:
        raise InputError(
            f"a proof cannot cover random multipliers. Leave out {listed(multiplied)}."
        )
    if kind == ".py":
        return script_for(analysis_of(assumptions)).encode()
    with extra("report", "writing a workbook"):
        from exact_odds.questions.proof.workbook import workbook_for
    return workbook_for(analysis_of(assumptions))


@taking(DownloadOptions)
def _download(options: DownloadOptions) -> Download:
    return Download(f"proof.{options.format}", _content(f".{options.format}", options))


QUESTION = Question(
    "proof",
    proof,
    help="The script deals every draw by itself. In the workbook, every figure is a formula.",
    examples={
        "How can I check the main bets myself?": "--decks 6 --output check.py",
        "How can I check Lucky 6 myself?": "--bet lucky-6",
    },
    shown_with=Options,
    served=Question("proof", _download, shown_with=Options),
)

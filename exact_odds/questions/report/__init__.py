"""Assembles a math report's sections, and writes them as an HTML page or a workbook."""

import os
from fractions import Fraction

from exact_odds.document import Chart, Facts, Heading, Table, shown
from exact_odds.document.analysis import (
    Analysis,
    analysis_of,
    bet_pays,
    bet_title,
    favor_notes,
    fee_notes,
    outcomes_table,
    statistics,
)
from exact_odds.document.assumed import as_typed, assumed_facts
from exact_odds.document.definitions import digest
from exact_odds.document.figures import Chance, Figure, Style, percent_in_full
from exact_odds.document.files import Download, whole_file
from exact_odds.errors import InputError, extra
from exact_odds.game.cards import VALUES
from exact_odds.game.shoe import Shoe, count_of
from exact_odds.options import OneOf, Option, Options, Words, taking, whole
from exact_odds.options.shared import DigitsOption, OddsOptions
from exact_odds.pricing.assumptions import Assumptions, assume
from exact_odds.questions import Question
from exact_odds.questions.report.bet_section import bet_parts
from exact_odds.questions.report.dossier import Dossier
from exact_odds.questions.report.parts import SUMMARY_COLUMNS, Code, Part, Section
from exact_odds.questions.scores import scores_of
from exact_odds.questions.tableau import CHART_LEGEND, chart_table, opening_rules
from exact_odds.reading.files import Source, extension
from exact_odds.reading.numbers import Number, read_rate
from exact_odds.reading.toml_files import plain_text
from exact_odds.version import __version__
from exact_odds.wording import counted, quoted

MAX_HEAD_TEXT = 200


def _read_confidence(value: object) -> Fraction:
    if not Fraction(1, 2) <= (level := read_rate(value)) <= Fraction(999_999, 1_000_000):
        raise InputError(f"{quoted(value)} is not a usable confidence level. Use 50% to 99.9999%.")
    return level


def _read_line(value: object) -> str:
    if not 0 < len(text := plain_text(str(value), "it")) <= MAX_HEAD_TEXT:
        raise InputError(f"it has {len(text):,} characters. Give 1 to {MAX_HEAD_TEXT}.")
    return text


class ContentOptions(OddsOptions, DigitsOption):
    confidence: Option[Number, Fraction] = Option(
        "Confidence",
        "RATE",
        "For the volatility index and RTP bands; 95% by default.",
        _read_confidence,
        default=Fraction(95, 100),
    )
    title: Option[str, str] = Option(
        "Title", "TEXT", "The report's title.", _read_line, default="Math report"
    )
    prepared_by: Words = Option("Prepared by", "TEXT", "Printed under the title.", _read_line)
    revision: Words = Option("Revision", "TEXT", "Printed under the title.", _read_line)
    date: Words = Option("Date", "TEXT", "Printed under the title, as you write it.", _read_line)
    # A workbook's numbers are doubles; the exact fractions are there as text.
    digits = DigitsOption.digits.but(reader=whole(0, 12))


class ReportOptions(ContentOptions):
    output: Option[Source, Source] = Option(
        "Output", "FILE", "The report: an .html or .xlsx file.", required=True, local=True
    )


class DownloadOptions(ContentOptions):
    format: Option[str, str] = Option(
        "Format", "FORMAT", "html (the default) or xlsx.", OneOf(("html", "xlsx")), default="html"
    )


@taking(ReportOptions)
def report(options: ReportOptions) -> None:
    """Write the math report on the bets to `output`, an .html or .xlsx file.

    `confidence`, 95% by default, is the level of the volatility index and of the RTP bands.

    >>> report(bets="dragon-7", output="dragon-7.html")
    """
    content = _rendered(options.output, options)
    with whole_file(options.output) as stream:
        stream.write(content)


def _rendered(output: Source, options: ContentOptions) -> bytes:
    """Make the report's bytes, in the format that the extension of `output` names."""
    if extension(output) == ".xlsx":
        with extra("report", "writing a workbook"):
            from exact_odds.questions.report.workbook import render
    elif extension(output) in (".html", ".htm") or output == "-":
        from exact_odds.questions.report.page import render
    else:
        raise InputError.phrased(
            "{output}: {} is not a report's file name. End it in .html or .xlsx.", quoted(output)
        )
    style, assumptions = Style().with_digits(options.digits), assume(options)
    typed = as_typed(assumptions, options) | {"output": os.path.basename(output)}
    typed.pop("format", None)
    dossier = Dossier(analysis_of(assumptions), options.confidence, options)
    sections = sections_of(dossier, QUESTION.command_line(typed), style)
    head = (ContentOptions.prepared_by, ContentOptions.revision, ContentOptions.date)
    given = [option for option in head if option.keyword in options]
    if pairs := [(option.label, getattr(options, option.keyword)) for option in given]:
        sections[0].blocks.insert(0, Facts(pairs))
    return render(options.title, sections, style)


@taking(DownloadOptions)
def _download(options: DownloadOptions) -> Download:
    name = f"report.{options.format}"
    return Download(name, _rendered(name, options))


QUESTION = Question(
    "report",
    report,
    help="It has what a test lab or a regulator asks for.",
    examples={
        "What would a test lab want to see?": "--bet banker --bet lucky-6 --output report.html"
    },
    shown_with=Options,
    served=Question("report", _download, shown_with=Options),
)


def sections_of(dossier: Dossier, command: str, style: Style) -> list[Section]:
    analysis, draws = dossier.analysis, dossier.analysis.assumptions.game.draws
    rules = _rules_with_draws(analysis) if draws else _rules_without_draws(analysis)
    sections = [_summary(analysis, command, style), Section("The game", rules)]
    for key, bet in analysis.assumptions.bets.items():
        parts = bet_parts(key, dossier, style)
        sections.append(Section(bet_title(key, bet), parts, analysis.bets[key], dossier.z))
    return sections


def _summary(analysis: Analysis, command: str, style: Style) -> Section:
    rows: list[list[Figure]] = []
    for key, bet in analysis.assumptions.bets.items():
        figures = {fact.key: fact.text for fact in statistics(analysis.bets[key])}
        pays = bet_pays(key, analysis)
        rows.append([bet_title(key, bet), pays, *map(figures.get, SUMMARY_COLUMNS)])
    parts: list[Part] = [
        Table(("Bet", "Pays", *SUMMARY_COLUMNS.values()), rows),
        *fee_notes(analysis.bets),
        *favor_notes(analysis.bets, style),
        Heading("Assumptions"),
        shown(assumed_facts(analysis.assumptions)),
        Heading("Method"),
        *_method(analysis),
        *_digests(analysis.assumptions),
        Heading("Reproducing this report"),
        f"With baccarat-odds {__version__}, and any file that the line names:",
        Code(command),
    ]
    return Section("Summary", parts)


def _method(analysis: Analysis) -> list[str]:
    bets, game = analysis.assumptions.bets.values(), analysis.assumptions.game
    if analysis.total_ways is None:
        ways = "Cards are drawn with replacement, so there are probabilities but no ways."
    elif game.draws:
        ways = (
            f"Ways are ordered six-card draws, {analysis.total_ways:,} in all; a shorter coup"
            " counts once for every way to fill its unused places."
        )
    else:
        ways = f"Ways are ordered {game.most_cards}-card draws, {analysis.total_ways:,} in all."
    if analysis.assumptions.tableau.printed:
        ways += " The printed card is not drawn, and leaves the shoe as it is."
    if any(bet.multipliers for bet in bets):
        ways += " Each line's average win is exact too, over every way to strike the cards."
    if any(bet.fee for bet in bets):
        returned = (
            ", fee included. The return to player (RTP) is what comes back per unit paid, stake"
            " and fee together: 1 less the edge divided by (1 + fee). Hits and pushes go by the"
            " win before the fee"
        )
    else:
        returned = ", and the return to player (RTP) is 1 less the edge"
    return [
        "Every draw from the shoe is counted in whole numbers; only a section on counting, if any,"
        " is simulated. The figures are for one coup from the shoe as stated, with each bet priced"
        f" alone. {ways}",
        f"The house edge is the house's expected win per unit staked{returned}. Decimals are"
        " rounded from exact fractions, which each bet's section gives.",
    ]


def _digests(assumptions: Assumptions) -> list[Part]:
    rows = [[bet_title(key, bet), Code(digest(bet))] for key, bet in assumptions.bets.items()]
    return [
        Heading("Definitions"),
        "Each digest is of the bet's definition as “baccarat-odds paytable --format json” gives it"
        " under assumptions.bets, written again as ASCII JSON with sorted keys and no white space"
        ' between tokens: in Python, json.dumps(bet, sort_keys=True, separators=(",", ":")).',
        Table(("Bet", "SHA-256"), rows),
    ]


def _rules_with_draws(analysis: Analysis) -> list[Part]:
    tableau = analysis.assumptions.tableau
    order = "Cards go to Player, Banker, Player, Banker"
    if tableau.printed:
        order = "Player's first card is printed, so cards go to Banker, Player, Banker"
    scores: list[list[Figure]] = [
        [str(player), *(Chance(odds.probability) for odds in row)]
        for player, row in enumerate(scores_of(analysis.assumptions).scores)
    ]
    return [
        "An ace is worth 1, two to nine their face value, and tens and faces 0. A hand's total is"
        f" the sum of its values modulo 10. {order}; after any third cards, the higher total wins.",
        *_shoe_parts(analysis.assumptions.shoe),
        Heading(f"Drawing chart: {tableau.name}"),
        " ".join(filter(None, (tableau.rule, opening_rules(tableau), CHART_LEGEND))),
        Chart("grid", chart_table(tableau)),
        Heading("Outcomes"),
        outcomes_table(analysis),
        Heading("Final totals"),
        "The probability of each Player total (down) against each Banker total (across).",
        Chart("heat", Table(["Player", *map(str, VALUES)], scores)),
    ]


def _rules_without_draws(analysis: Analysis) -> list[Part]:
    game = analysis.assumptions.game
    first, second = map(str.title, game.hands)
    cards = counted(game.cards or 0, "card")
    tie = f"loses {percent_in_full(game.tie_loses)} of its stake" if game.tie_loses else "pushes"
    burned = f"{counted(game.burn, 'card')} {'is' if game.burn == 1 else 'are'} burned"
    rules = [
        f"{game.name}: {first} and {second} get {cards} each, in turn, and draw none.",
        game.rule,
        f"On a tie, a bet on a hand {tie}.",
        f"Before each coup, {burned} unseen." if game.burn else None,
    ]
    steps = [[str(number), Code(text)] for number, text in enumerate(game.ranking, 1)]
    return [
        " ".join(filter(None, rules)),
        *([f"Source of the rules: {game.source}"] if game.source else []),
        Heading("Ranking"),
        "The hands are compared by each of these in turn. Higher, or true, wins; if all are"
        " equal it is a tie. A card's number runs from 1 for an ace to 13 for a king. A total"
        " is the sum of the values modulo 10, with tens and faces worth 0.",
        Table(("Step", "Compared"), steps),
        *_shoe_parts(analysis.assumptions.shoe),
        Heading("Outcomes"),
        outcomes_table(analysis),
    ]


def _shoe_parts(shoe: Shoe) -> list[Part]:
    cards = shoe.detail._replace(suits=False).labels()
    columns = ["Rank" if shoe.detail.ranks else "Value", *cards]
    counts = [count_of(shoe, card) for card in cards.values()]
    row: list[Figure] = ["Cards in 52" if shoe.infinite else "Cards", *counts]
    return [Heading("The shoe"), Table(columns, [row])]

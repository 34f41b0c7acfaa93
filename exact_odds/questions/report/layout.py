"""What the report says, and in what order."""

from exact_odds.document.assumed import assumed_facts
from exact_odds.document.blocks import Heading, Table, shown
from exact_odds.document.definitions import digest
from exact_odds.document.figures import (
    Chance,
    Figure,
    Style,
    percent_in_full,
)
from exact_odds.game.cards import VALUES
from exact_odds.game.shoe import count_of
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.questions.edges.result import (
    Analysis,
    bet_pays,
    bet_title,
    favor_notes,
    fee_notes,
    outcomes_table,
    statistics,
)
from exact_odds.questions.report.bet_section import bet_section
from exact_odds.questions.report.dossier import Dossier
from exact_odds.questions.report.parts import SUMMARY_COLUMNS, Chart, Code, Live, Part, Section
from exact_odds.questions.tableau.result import CHART_LEGEND, chart_table, opening_rules
from exact_odds.version import __version__
from exact_odds.wording import counted


def sections_of(dossier: Dossier, command: str, style: Style) -> list[Section]:
    bets = (bet_section(key, dossier, style) for key in dossier.bets)
    return [_summary(dossier, command, style), _game(dossier), *bets]


def _summary(dossier: Dossier, command: str, style: Style) -> Section:
    analysis = dossier.analysis
    rows: list[list[Figure]] = [
        [
            bet_title(key, analysis.assumptions.bets[key]),
            bet_pays(key, analysis),
            *map({fact.key: fact.text for fact in statistics(odds)}.get, SUMMARY_COLUMNS),
        ]
        for key, odds in analysis.bets.items()
    ]
    return Section(
        "Summary",
        [
            Live("summary", Table(("Bet", "Pays", *SUMMARY_COLUMNS.values()), rows)),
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
        ],
    )


def _method(analysis: Analysis) -> list[str]:
    bets = analysis.assumptions.bets.values()
    if analysis.total_ways is None:
        ways = "Cards are drawn with replacement, so there are probabilities but no ways."
    else:
        ways = (
            f"Ways are ordered six-card draws, {analysis.total_ways:,} in all; a shorter coup"
            " counts once for every way to fill its unused places."
        )
        if not (game := analysis.assumptions.game).draws:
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


def _game(dossier: Dossier) -> Section:
    assumptions = dossier.analysis.assumptions
    if not assumptions.game.draws:
        return _game_without_draws(dossier.analysis)
    tableau = assumptions.tableau
    order = "Cards go to Player, Banker, Player, Banker"
    if tableau.printed:
        order = "Player's first card is printed, so cards go to Banker, Player, Banker"
    scores: list[list[Figure]] = [
        [str(player), *(Chance(odds.probability) for odds in row)]
        for player, row in enumerate(dossier.scores.scores)
    ]
    return Section(
        "The game",
        [
            "An ace is worth 1, two to nine their face value, and tens and faces 0. A hand's total"
            f" is the sum of its values modulo 10. {order}; after"
            " any third cards, the higher total wins.",
            Heading("The shoe"),
            _shoe_table(assumptions),
            Heading(f"Drawing chart: {tableau.name}"),
            " ".join(filter(None, (tableau.rule, opening_rules(tableau), CHART_LEGEND))),
            Chart("grid", chart_table(tableau)),
            Heading("Outcomes"),
            outcomes_table(dossier.analysis),
            Heading("Final totals"),
            "The probability of each Player total (down) against each Banker total (across).",
            Chart("heat", Table(["Player", *map(str, VALUES)], scores)),
        ],
    )


def _game_without_draws(analysis: Analysis) -> Section:
    game = analysis.assumptions.game
    first, second = map(str.title, game.hands)
    tie = f"loses {percent_in_full(game.tie_loses)} of its stake" if game.tie_loses else "pushes"
    rules = [
        f"{game.name}: {first} and {second} get {counted(game.cards or 0, 'card')} each, in turn,"
        " and draw none.",
        game.rule,
        f"On a tie, a bet on a hand {tie}.",
        f"Before each coup, {counted(game.burn, 'card')} {'is' if game.burn == 1 else 'are'} burned"
        " unseen."
        if game.burn
        else None,
    ]
    return Section(
        "The game",
        [
            " ".join(filter(None, rules)),
            *([f"Source of the rules: {game.source}"] if game.source else []),
            Heading("Ranking"),
            "The hands are compared by each of these in turn. Higher, or true, wins; if all are"
            " equal it is a tie. A card's number runs from 1 for an ace to 13 for a king. A total"
            " is the sum of the values modulo 10, with tens and faces worth 0.",
            Table(
                ("Step", "Compared"),
                [[str(n), Code(text)] for n, text in enumerate(game.ranking, 1)],
            ),
            Heading("The shoe"),
            _shoe_table(analysis.assumptions),
            Heading("Outcomes"),
            outcomes_table(analysis),
        ],
    )


def _shoe_table(assumptions: Assumptions) -> Table:
    shoe = assumptions.shoe
    counts: dict[str, int] = {}
    for label, card in shoe.detail._replace(suits=False).labels().items():
        counts[label] = count_of(shoe, card)
    heading = "Rank" if shoe.detail.ranks else "Value"
    return Table(
        [heading, *counts], [["Cards in 52" if shoe.infinite else "Cards", *counts.values()]]
    )

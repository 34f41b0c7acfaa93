"""The result of `simulate`: its figures, and their tables, charts and summary in words."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import islice, takewhile
from math import sqrt
from typing import Any

from exact_odds.document import (
    Block,
    Chart,
    Document,
    Fact,
    Heading,
    Result,
    Table,
    Tiles,
    data_of,
    figures_data,
    labelled,
)
from exact_odds.document.assumed import (
    amount_fact,
    assumed_facts,
    document_on,
    rate_fact,
    tags_fact,
)
from exact_odds.document.figures import (
    Figure,
    Numeral,
    Share,
    Style,
    amount_text,
    in_full,
    percent_in_full,
    share,
)
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.questions.simulate.dealing import Counter
from exact_odds.questions.simulate.estimates import (
    COUPS,
    LEAST_SHOES,
    SHOES,
    Estimate,
    PlayFigures,
    Purse,
    figures_of,
    ratio,
)
from exact_odds.questions.simulate.scoring import MAX_TRIGGERS, Job, Tally
from exact_odds.wording import counted, listed

_HEADINGS = {  # of the figures by which plays are compared
    "bet_frequency": "Bet on",
    "net_per_shoe": "Net a shoe",
    "n0": "N0",
    "desirability_index": "Index",
    "ruin": "Ruin",
    "bankroll_needed": "Bankroll",
}
_TRIGGERS_DRAWN = 12


@dataclass(frozen=True)
class BetSimulation(PlayFigures):
    """One bet's figures as asked, and with other triggers and cut cards on the same shoes."""

    by_trigger: Mapping[int, PlayFigures]
    by_cut_card: Mapping[int, PlayFigures]

    @property
    def best_trigger(self) -> int | None:
        """The trigger with the highest desirability index; None if no trigger shows a profit."""
        rated = {at: _number(row.desirability_index) for at, row in self.by_trigger.items()}
        return max(filter(rated.get, rated), key=rated.__getitem__, default=None)


@dataclass(frozen=True)
class Simulation(Result):
    assumptions: Assumptions
    tags: Mapping[str, int] | None
    trigger: Fraction | None
    cut_card: int
    shoes: int
    seed: int
    coups_per_shoe: Estimate
    bets: Mapping[str, BetSimulation]
    shoes_by_coups: Mapping[int, int]  # how many shoes held each number of coups
    job: Job
    purse: Purse
    trigger_is_break_even: bool

    def document(self, style: Style) -> Document:
        coups = figures_data(self.coups_per_shoe)
        bets = {}
        blocks: list[Block] = []
        for key, bet in self.bets.items():
            summary = list(in_words(self, key))
            bets[key] = _bet_data(bet) | {"summary": summary}
            blocks += [Heading(key)] if len(self.bets) > 1 else []
            blocks.append(" ".join(summary))
            if bet.shoes_bet_on:
                blocks += [figures_table(key, bet), *comparisons(bet)]
        blocks.append(
            f"These figures are simulated, not exact. A shoe is one observation, and held"
            f" {min(self.shoes_by_coups)} to {max(self.shoes_by_coups)} coups:"
            f" {style.text(coups['estimate'])} on average{_give_or_take(self.coups_per_shoe)}."
        )
        records = (
            {"bet": key, "simulated_figure": name, **figure}
            for key, bet in self.bets.items()
            for name, figure in [("coups_per_shoe", coups), *_named_figures(bet)]
        )
        spread = [
            {"coups": coups, "share": _share_of(shoes, self.shoes)}
            for coups, shoes in self.shoes_by_coups.items()
        ]
        data = {
            "simulated": True,
            "seed": self.seed,
            "coups_per_shoe": coups,
            "shoes_by_coups": spread,
            "bets": bets,
        }
        made = document_on(self.assumptions, data, blocks, records, more=_stated(self))
        # The wagers' payouts are assumed too, though they are not among the counted bets.
        played = {**(self.job.wagers.bets if self.job.wagers else {}), **self.assumptions.bets}
        stated = assumed_facts(self.assumptions._replace(bets=played))
        return made._replace(assumptions=[*stated, *_stated(self)])


def simulation_of(
    job: Job, tally: Tally, purses: Mapping[str, Purse], breaks_even: bool
) -> Simulation:
    bets, counter, cuts = {}, job.counter, len(job.cut_cards)
    for key, sums in tally.sums.items():
        nets, lowest = job.nets(key), counter.lowest.get(key, 0) if counter else 0
        by_cut = [figures_of(each, nets, purses[key]) for each in sums[:cuts]]
        rows = (figures_of(each, nets, purses[key]) for each in sums[cuts:])
        well_sampled = takewhile(lambda row: row.shoes_bet_on >= LEAST_SHOES, rows)
        bets[key] = BetSimulation(
            **vars(by_cut[0]),
            by_trigger=dict(enumerate(well_sampled, lowest)),
            by_cut_card=dict(zip(job.cut_cards, by_cut, strict=True)),
        )
    return Simulation(
        job.assumptions,
        counter.tags.labelled if counter else None,
        counter.trigger if counter and counter.start is None else None,
        job.cut_cards[0],
        job.shoes,
        job.seed,
        ratio(sums[0], COUPS, SHOES),
        bets,
        {coups: shoes for coups, shoes in enumerate(tally.shoes_by_coups.tolist()) if shoes},
        job,
        purses[key],
        breaks_even,
    )


def _number(figure: Estimate | None) -> float:
    return (figure and figure.estimate) or 0.0


def _share_of(some: int, shoes: int) -> dict[str, Figure]:
    part = some / shoes
    error = sqrt(part * (1 - part) / (shoes - 1)) if shoes >= LEAST_SHOES else None
    return {"estimate": Share(part), "standard_error": share(error)}


def _play_data(play: PlayFigures) -> dict[str, Any]:
    return data_of(labelled(play))


def _bet_data(bet: BetSimulation) -> dict[str, Any]:
    return _play_data(bet) | {
        "best_trigger": bet.best_trigger,
        "by_trigger": [{"trigger": at, **_play_data(row)} for at, row in bet.by_trigger.items()],
        "by_cut_card": [{"cut_card": at, **_play_data(row)} for at, row in bet.by_cut_card.items()],
    }


def _named_figures(bet: BetSimulation) -> Iterator[tuple[str, dict[str, Figure]]]:
    plays: dict[str, PlayFigures] = {"": bet}
    plays |= {f"trigger_{at}.": row for at, row in bet.by_trigger.items()}
    plays |= {f"cut_card_{at}.": row for at, row in bet.by_cut_card.items()}
    for prefix, play in plays.items():
        yield from ((prefix + name, each) for name, each in _play_data(play).items() if each)


def _shown(name: str, figure: Any) -> Figure:
    """Drop the decimals of a figure that has none worth reading, such as one in the thousands."""
    is_large = isinstance(figure, float) and (
        abs(figure) >= 1_000 or name == "n0" or (name == "bankroll_needed" and figure.is_integer())
    )
    return Numeral(f"{figure:,.0f}") if is_large else figure


def figures_table(heading: str, play: PlayFigures) -> Table:
    rows = [
        [fact.label, *(_shown(fact.key, part) for part in fact.value.values())]
        for fact in labelled(play)
        if fact.value
    ]
    return Table((heading, "Estimate", "Standard error"), rows)


def play_tiles(play: PlayFigures) -> Tiles:
    facts = (fact for fact in labelled(play) if fact.value and fact.key in _HEADINGS)
    return Tiles([(fact.label, _shown(fact.key, fact.value["estimate"])) for fact in facts][1:])


def play_charts(bet: BetSimulation) -> list[Chart]:
    """Chart the desirability index by trigger, and the net by cut card."""
    triggers, cuts = dict(islice(bet.by_trigger.items(), _TRIGGERS_DRAWN)), bet.by_cut_card
    by_trigger = comparison("Trigger", triggers, bet.best_trigger)
    by_cut = comparison("Cut card", cuts)
    charts = []
    for table, plays, key, title in (
        (by_trigger, triggers, "desirability_index", "Desirability index, by trigger"),
        (by_cut, cuts, "net_per_shoe", "Net a shoe, by cards behind the cut card"),
    ):
        if _HEADINGS[key] in table.columns:
            figures = (getattr(play, key) for play in plays.values())
            sizes = [figure and figure.estimate for figure in figures]
            charts.append(Chart("bars", table, title, table.columns.index(_HEADINGS[key]), sizes))
    return charts


def comparison(heading: str, plays: Mapping[int, PlayFigures], best: int | None = None) -> Table:
    """Make a table of the main figures, with a row for each trigger or cut card in `plays`."""
    data = {at: _play_data(play) for at, play in plays.items()}
    names = [name for name in _HEADINGS if any(figures[name] for figures in data.values())]
    rows: list[list[Figure]] = []
    for at, figures in data.items():
        cells = (figures[name] and _shown(name, figures[name]["estimate"]) for name in names)
        rows.append([f"{at} (best)" if at == best else str(at), *cells])
    return Table((heading, *(_HEADINGS[name] for name in names)), rows)


def comparisons(bet: BetSimulation) -> Iterator[Block]:
    if bet.by_trigger:
        yield comparison("Trigger", bet.by_trigger, bet.best_trigger)
        if len(bet.by_trigger) == MAX_TRIGGERS:
            yield f"The table stops at its limit of {MAX_TRIGGERS} triggers."
    if len(bet.by_cut_card) > 1:
        yield comparison("Cut card", bet.by_cut_card)


def _rough(number: float) -> str:
    """Write a number to three significant digits."""
    return f"{Decimal(f'{number:.3g}'):,f}"


def _give_or_take(figure: Estimate) -> str:
    error = figure.standard_error
    return "" if error is None else f" (standard error {Decimal(f'{error:.2g}'):,f})"


def in_words(result: Simulation, key: str) -> Iterator[str]:
    bet, counter, purse = result.bets[key], result.job.counter, result.purse
    if not bet.shoes_bet_on:
        yield from _never_placed_in_words(result, key)
        return
    net, error = _number(bet.net_per_shoe), bet.net_per_shoe.standard_error
    bets = _rough(_number(bet.bet_frequency) * _number(result.coups_per_shoe))
    yield (
        f"{'A counter' if counter else 'A perfect player'} who stakes"
        f" {amount_text(result.assumptions.terms.stake or Fraction(1))} on {key}"
        f" {'wins' if net > 0 else 'loses'} about {_rough(abs(net))} a shoe"
        f"{_give_or_take(bet.net_per_shoe)}, on {bets} {'bet' if bets == '1' else 'bets'}"
        f"{', counting the wagers on every coup' if result.job.wagers else ''}."
    )
    if error is None:
        yield (
            f"Only {bet.shoes_bet_on} of the shoes held a bet, and a standard error needs"
            f" {LEAST_SHOES}: these estimates may be far off. Deal more shoes."
        )
    elif abs(net) < 2 * error:
        yield "That is within two standard errors of 0: deal more shoes to tell a win from a loss."
    elif net > 0:
        yield from _risks_in_words(bet, purse)
    elif bet.best_trigger is not None:
        won = _number(bet.by_trigger[bet.best_trigger].net_per_shoe)
        yield (
            f"A trigger of {bet.best_trigger}, which has the best desirability index, would win"
            f" about {_rough(won)}."
        )
    if net < 0 and (purse.bankroll is not None or purse.risk is not None):
        yield "In endless play a loss ruins any bankroll."


def _never_placed_in_words(result: Simulation, key: str) -> Iterator[str]:
    bet, counter, purse = result.bets[key], result.job.counter, result.purse
    if counter and counter.trigger is None:
        yield (
            f"With these tags no count favors the bettor on {key} as often as once in a billion"
            f" coups, {counter.depth} cards in, so it is never bet."
        )
    else:
        cause = "the count never reached the trigger" if counter else "it never favored the bettor"
        yield f"The {key} bet was never placed: in these shoes {cause}."
    asks_of_ruin = purse.bankroll is not None or purse.risk is not None
    if not (net := _number(bet.net_per_shoe)):
        if asks_of_ruin and not result.job.wagers:
            yield "So nothing is at risk, and no bankroll is needed."
        return
    change = "win" if net > 0 else "lose"
    yield f"The wagers on every coup {change} about {_rough(abs(net))} a shoe."
    if net > 0:
        yield from _risks_in_words(bet, purse)
    elif asks_of_ruin:
        yield "In endless play that ruins any bankroll."


def _risks_in_words(bet: BetSimulation, purse: Purse) -> Iterator[str]:
    n0 = _rough(_number(bet.n0))
    parts = [f"It takes about {n0} coups for the win to equal its own spread (N0)"]
    if purse.bankroll is not None:
        chance = _number(bet.ruin)
        risk = f"about {_rough(100 * chance)}%" if chance >= 1e-6 else "under 0.0001%"
        parts.append(f"a bankroll of {amount_text(purse.bankroll)} is lost {risk} of the time")
    if purse.risk is not None:
        needed = _rough(_number(bet.bankroll_needed))
        parts.append(f"a {percent_in_full(purse.risk)} risk of ruin needs about {needed}")
    yield f"{'; '.join(parts)}."
    shallower = {at: _number(row.net_per_shoe) for at, row in [*bet.by_cut_card.items()][1:]}
    if (ends := next((at for at, net in shallower.items() if net <= 0), None)) is not None:
        yield f"A cut card {ends} cards from the end leaves this play no win."
    elif shallower:
        yield (
            f"With the cut card {max(shallower)} cards from the end, this play still wins about"
            f" {_rough(shallower[max(shallower)])} a shoe."
        )


def _stated(result: Simulation) -> list[Fact]:
    wagers, purse, burn = result.job.wagers, result.purse, result.assumptions.game.burn
    unseen = f"{counted(burn, 'card')}, unseen, before each coup"
    amounts = wagers.wagers if wagers else {}
    wagered = listed(f"{amount_text(amount)} on {key}" for key, amount in amounts.items())
    return [
        *_play_facts(result.job.counter, result.trigger_is_break_even),
        Fact("wagers", "Every coup", amounts or None, wagered or None),
        amount_fact("bankroll", "Bankroll", purse.bankroll),
        rate_fact("risk", "Risk", purse.risk),
        *([Fact("burn", "Burned", burn, unseen)] if burn else []),
        Fact("cut_card", "Cut card", result.cut_card, f"{result.cut_card} cards from the end"),
        Fact("shoes", "Shoes", result.shoes, f"{result.shoes:,}"),
        Fact("seed", "Seed", result.seed, str(result.seed)),
    ]


def _play_facts(counter: Counter | None, breaks_even: bool) -> list[Fact]:
    if not counter:
        text = "perfect: bet when the exact expectation is positive"
        return [Fact("play", "Play", "perfect", text)]
    tags, trigger = tags_fact(counter.tags.labelled), counter.trigger
    if trigger is None:
        return [tags, Fact("trigger", "Trigger", None)]
    if counter.start is not None:
        text = f"running count of {in_full(trigger)} or more, from a start of {counter.start}"
        start = Fact("start", "", counter.start, None)
        return [tags, Fact("running_trigger", "Trigger", trigger, text), start]
    why = ", where the bet breaks even" if breaks_even else ""
    text = f"true count of {in_full(trigger)} or more{why}"
    return [tags, Fact("trigger", "Trigger", trigger, text)]

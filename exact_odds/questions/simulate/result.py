"""The result of `simulate`: its figures, and their tables and charts."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import takewhile
from math import sqrt
from typing import Any

import numpy as np

from exact_odds.document import (
    Block,
    Chart,
    Document,
    Fact,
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
    tags_as_typed,
    tags_fact,
)
from exact_odds.document.figures import Figure, Numeral, Share, Style, amount_text, in_full, share
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.questions.simulate.counters import Counter
from exact_odds.questions.simulate.estimates import (
    COUPS,
    LEAST_SHOES,
    SHOES,
    Estimate,
    PlayFigures,
    Purse,
    estimate_of,
    figures_of,
    ratio,
)
from exact_odds.questions.simulate.scoring import TOGETHER, Job, Tally
from exact_odds.questions.simulate.summary import give_or_take, in_words
from exact_odds.wording import counted, listed

_HEADINGS = {  # of the figures by which plays are compared
    "bet_frequency": "Bet on",
    "net_per_shoe": "Net a shoe",
    "net_per_hour": "An hour",
    "n0": "N0",
    "desirability_index": "Index",
    "ruin": "Ruin",
    "bankroll_needed": "Bankroll",
}
_TRIGGERS_DRAWN = 12
_OF_ONE_BET = ("bet_frequency", "average_expectation", "units_per_100_coups", "units_per_shoe")


@dataclass(frozen=True)
class BetSimulation(PlayFigures):
    """One bet's figures as asked, and with other triggers and cut cards on the same shoes."""

    by_trigger: Mapping[int, PlayFigures]
    by_cut_card: Mapping[int, PlayFigures]

    @property
    def best_trigger(self) -> int | None:
        """The trigger with the highest desirability index; None if no trigger shows a profit."""
        rated = {at: estimate_of(row.desirability_index) for at, row in self.by_trigger.items()}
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
    together: BetSimulation | None = None  # one bettor's play of all the bets, if there are several

    def document(self, style: Style) -> Document:
        coups = figures_data(self.coups_per_shoe)
        plays = {"(together)": self.together, **self.bets} if self.together else self.bets
        caveat = (
            f"These figures are simulated, not exact. A shoe is one observation, and held"
            f" {min(self.shoes_by_coups)} to {max(self.shoes_by_coups)} coups:"
            f" {style.text(coups['estimate'])} on average{give_or_take(self.coups_per_shoe)}."
        )
        records = (
            {"bet": key, "simulated_figure": name, **figure}
            for key, bet in plays.items()
            for name, figure in [("coups_per_shoe", coups), *_named_figures(bet)]
        )
        by_coups = [
            {"coups": coups, "share": _share_of(shoes, self.shoes)}
            for coups, shoes in self.shoes_by_coups.items()
        ]
        data = {
            "simulated": True,
            "seed": self.seed,
            "coups_per_shoe": coups,
            "shoes_by_coups": by_coups,
            "bets": {key: _bet_data(self, key) for key in self.bets},
            **({"together": _together_data(self, self.together)} if self.together else {}),
        }
        made = document_on(
            self.assumptions, data, [*_blocks(self), caveat], records, more=_stated(self)
        )
        # The wagers' payouts are assumed too, though they are not among the counted bets.
        played = {**(self.job.wagers.bets if self.job.wagers else {}), **self.assumptions.bets}
        stated = assumed_facts(self.assumptions._replace(bets=played))
        return made._replace(assumptions=[*stated, *_stated(self)])


def simulation_of(job: Job, tally: Tally, purse: Purse) -> Simulation:
    plays = {play: _play_of(play, job, tally, purse) for play in tally.sums}
    counter = _shared_counter(job)
    return Simulation(
        job.assumptions,
        counter.tags.labelled if counter else None,
        counter.trigger if counter and counter.start is None else None,
        job.cut_cards[0],
        job.shoes,
        job.seed,
        ratio(next(iter(tally.sums.values()))[0], COUPS, SHOES),
        {key: plays[key] for key in job.counters},
        {coups: shoes for coups, shoes in enumerate(tally.shoes_by_coups.tolist()) if shoes},
        job,
        purse,
        plays.get(TOGETHER),
    )


def _play_of(play: str, job: Job, tally: Tally, purse: Purse) -> BetSimulation:
    sums, cuts, counter = tally.sums[play], len(job.cut_cards), job.counters.get(play)
    outlay = job.outlay(job.joint_plays.get(play, [play]))
    if play in job.joint_plays:
        nets = sorted(by_net := tally.coups_by_net[play])
        coups = np.array([by_net[net] for net in nets]).reshape(-1, cuts)
        figures = (figures_of(sums[row], nets, outlay, purse, coups[:, row]) for row in range(cuts))
    else:
        nets = job.nets(play)
        figures = (figures_of(each, nets, outlay, purse) for each in sums)
    by_cut = dict(zip(job.cut_cards, figures, strict=False))
    well_sampled = takewhile(lambda row: row.shoes_bet_on >= LEAST_SHOES, figures)
    by_trigger = dict(enumerate(well_sampled, (counter and counter.lowest) or 0))
    as_asked = by_cut[job.cut_cards[0]]
    return BetSimulation(**vars(as_asked), by_trigger=by_trigger, by_cut_card=by_cut)


def _shared_counter(job: Job) -> Counter | None:
    """The counter of the first bet, if every bet has the same tags and stakes."""
    first, *others = job.counters.values()
    return first if first and all(other and other[:3] == first[:3] for other in others) else None


def _play_data(play: PlayFigures) -> dict[str, Any]:
    return data_of(labelled(play))


def _bet_data(result: Simulation, key: str) -> dict[str, Any]:
    bet, counter = result.bets[key], result.job.counters[key]
    return _play_data(bet) | {
        "best_trigger": bet.best_trigger,
        "by_trigger": [{"trigger": at, **_play_data(row)} for at, row in bet.by_trigger.items()],
        "by_cut_card": [{"cut_card": at, **_play_data(row)} for at, row in bet.by_cut_card.items()],
        "summary": list(in_words(result, key)),
        "tags": counter and counter.tags.labelled,
        "spread": counter and [{"count": count, "stakes": n} for count, n in counter.steps],
    }


def _together_data(result: Simulation, together: BetSimulation) -> dict[str, Any]:
    def in_money(play: PlayFigures) -> dict[str, Any]:
        return {key: figure for key, figure in _play_data(play).items() if key not in _OF_ONE_BET}

    by_cut = [{"cut_card": at, **in_money(row)} for at, row in together.by_cut_card.items()]
    return in_money(together) | {"by_cut_card": by_cut, "summary": list(in_words(result, TOGETHER))}


def _blocks(result: Simulation) -> Iterator[Block]:
    """Sum up the play in words, give a row to each of several bets, and then give its figures."""
    key, play = (TOGETHER, result.together) if result.together else next(iter(result.bets.items()))
    yield " ".join(in_words(result, key))
    if result.together:
        yield from bets_table(result)
    if play.shoes_bet_on:
        yield figures_table(key or "Together", play)
        yield from comparisons(play)


def bets_table(result: Simulation) -> list[Block]:
    stake, rows = float(result.job.stake), []
    for key, bet in result.bets.items():
        counter, won = result.job.counters[key], bet.units_per_shoe.times(stake)
        when = _steps_text(counter) if counter else "perfect"
        figures = (_shown("net", figure) for figure in (won.estimate, won.standard_error))
        rows.append([key, when, share(bet.bet_frequency.estimate), *figures])
    table = Table(("Bet", "From count", "Bet on", "Wins a shoe", "Standard error"), rows)
    note = "Those wins are before the wagers on every coup."
    return [table, note] if result.job.wagers else [table]


def _steps_text(counter: Counter) -> str:
    if counter.is_flat:
        return "never" if counter.trigger is None else in_full(counter.trigger)
    return " ".join(f"{in_full(count)}={stakes}" for count, stakes in counter.steps)


def _share_of(some: int, shoes: int) -> dict[str, Figure]:
    part = some / shoes
    error = sqrt(part * (1 - part) / (shoes - 1)) if shoes >= LEAST_SHOES else None
    return {"estimate": Share(part), "standard_error": share(error)}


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
    triggers, cuts = _triggers_shown(bet), bet.by_cut_card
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
        yield comparison("Trigger", shown := _triggers_shown(bet), bet.best_trigger)
        if len(shown) < len(bet.by_trigger):
            yield f"The JSON and the CSV have every trigger up to {max(bet.by_trigger)}."
    if len(bet.by_cut_card) > 1:
        yield comparison("Cut card", bet.by_cut_card)


def _triggers_shown(bet: BetSimulation) -> dict[int, PlayFigures]:
    """Pick up to a dozen triggers, evenly spaced from the lowest to a little past the best."""
    lowest = min(bet.by_trigger, default=0)
    best = lowest if bet.best_trigger is None else bet.best_trigger
    step = 1 + (best - lowest) // (_TRIGGERS_DRAWN * 2 // 3)
    spaced = [(at, row) for at, row in bet.by_trigger.items() if (at - best) % step == 0]
    return dict(spaced[:_TRIGGERS_DRAWN])


def _stated(result: Simulation) -> list[Fact]:
    wagers, purse, burn = result.job.wagers, result.purse, result.job.burn
    unseen = f"{counted(burn, 'card')}, unseen, before each coup"
    amounts, last = wagers.wagers if wagers else {}, result.job.last_coup
    wagered = listed(f"{amount_text(amount)} on {key}" for key, amount in amounts.items())
    return [
        *_play_facts(result.job),
        Fact("wagers", "Every coup", amounts or None, wagered or None),
        amount_fact("bankroll", "Bankroll", purse.bankroll),
        rate_fact("risk", "Risk", purse.risk),
        *([Fact("burn", "Burned", burn, unseen)] if burn else []),
        Fact("last_coup", "Bets close", last, last and f"after coup {last} of each shoe"),
        Fact("pace", "Pace", purse.pace, purse.pace and f"{in_full(purse.pace)} coups an hour"),
        Fact("cut_card", "Cut card", result.cut_card, f"{result.cut_card} cards from the end"),
        Fact("shoes", "Shoes", result.shoes, f"{result.shoes:,}"),
        Fact("seed", "Seed", result.seed, str(result.seed)),
    ]


def _play_facts(job: Job) -> list[Fact]:
    if counter := _shared_counter(job):
        return [tags_fact(counter.tags.labelled), *_trigger_facts(counter)]
    if not any(job.counters.values()):
        text = "perfect: bet when the exact expectation is positive"
        return [Fact("play", "Play", "perfect", text)]
    facts = []
    for key, counter in job.counters.items():
        tags = counter and tags_as_typed(counter.tags.labelled)
        facts.append(Fact(f"tags.{key}", f"Tags, {key}", tags, tags or "none: perfect play"))
        if counter and counter.steps:
            when, *_ = _trigger_facts(counter)
            stated = None if counter.breaks_even else when.text  # the bet's own row has that count
            facts.append(Fact(f"when.{key}", f"{when.label}, {key}", when.text, stated))
    return facts


def _trigger_facts(counter: Counter) -> list[Fact]:
    if (trigger := counter.trigger) is None:
        return [Fact("trigger", "Trigger", None)]
    if counter.start is not None:
        text = f"running count of {in_full(trigger)} or more, from a start of {counter.start}"
        start = Fact("start", "", counter.start, None)
        return [Fact("running_trigger", "Trigger", trigger, text), start]
    if not counter.is_flat:
        steps = _steps_text(counter)
        text = f"{steps}: from each true count up, so many stakes"
        return [Fact("trigger", "Spread", trigger, text), Fact("spread", "", steps, None)]
    why = ", where the bet breaks even" if counter.breaks_even else ""
    return [Fact("trigger", "Trigger", trigger, f"true count of {in_full(trigger)} or more{why}")]

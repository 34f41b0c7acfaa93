"""The bets, ranked for a bettor who knows something."""

from fractions import Fraction
from typing import Any

from exact_odds.analysis.advantage import Advantage, Case
from exact_odds.bets.knowledge import Known
from exact_odds.output.document import Block, Document, Facts, Table
from exact_odds.output.figures import Figure, Numeral, Share, Style
from exact_odds.output.views.assumed import document

_MOST_CASES_SHOWN = 20
_MOST_BETS_SHOWN = 4
_NOTHING_KNOWN = "Only the shoe is known here. For a known card, add --knowing card1.value."
_NOTHING_LEARNED = (
    "What is known is the same on every coup, so it tells nothing. To know whether the first card"
    ' is a 9, write --knowing "card1.value == 9".'
)


def _known_text(value: Known) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else Numeral(value) if isinstance(value, int) else value


def _gain(case: Case) -> Fraction:
    return case.probability * case.expectations[case.best] if case.best else Fraction(0)


def _ranking(case: Case) -> Table:
    ranked = sorted(case.expectations.items(), key=lambda item: -item[1])
    return Table(("Bet", "Expectation"), [[key, Share(value)] for key, value in ranked])


def _cases_blocks(result: Advantage) -> list[Block]:
    cases, bets = list(result.cases), list(result.assumptions.bets)
    blocks: list[Block] = []
    if len(cases) > _MOST_CASES_SHOWN:
        cases = sorted(cases, key=lambda case: (-_gain(case), -case.probability))[
            :_MOST_CASES_SHOWN
        ]
        blocks.append(
            f"Of {len(result.cases):,} cases, these gain the most. JSON and CSV have them all."
        )
    whole = len(bets) <= _MOST_BETS_SHOWN

    def row(case: Case) -> list[Figure]:
        shown = case.expectations.values() if whole else [max(case.expectations.values())]
        stake = Share(case.kelly) if case.best else None
        known = ", ".join(map(_known_text, case.known))
        return [known, Share(case.probability), *map(Share, shown), case.best or "sit out", stake]

    columns = ["Known", "Chance", *(bets if whole else ["Best expectation"]), "Best bet", "Kelly"]
    blocks.append(Table(columns, list(map(row, cases))))
    if whole:
        blocks.append("Under each bet is its expectation: a positive one favors the bettor.")
    by_bet = {key: [case for case in result.cases if case.best == key] for key in bets}
    shares: list[list[Figure]] = [
        [key, Share(sum(case.probability for case in own)), Share(sum(map(_gain, own)))]
        for key, own in by_bet.items()
        if own
    ]
    return [*blocks, Table(("Bet", "Best on", "Gain per coup"), shares)] if shares else blocks


def advantage_document(result: Advantage, style: Style) -> Document:
    gain, frequency = Share(result.expectation), Share(result.bet_frequency)
    only = result.cases[0]
    if not result.expectation:
        answer = "No bet favors the bettor, so it is best to sit out."
    elif result.knowing:
        answer = (
            f"With one unit on the best bet wherever it favors the bettor, this knowledge gains"
            f" {style.text(gain)} of a unit per coup dealt. There is a bet on"
            f" {style.text(frequency)} of coups."
        )
    else:
        answer = f"The best bet is {only.best}, which gains {style.text(gain)} of the stake."
    blocks: list[Block] = [answer, *(_cases_blocks(result) if result.knowing else [_ranking(only)])]
    if len(result.cases) == 1:
        blocks.append(_NOTHING_LEARNED if result.knowing else _NOTHING_KNOWN)
    if result.expectation:
        if not result.knowing:
            blocks.append(Facts([("Kelly", Share(only.kelly))]))
        blocks.append("Kelly is the share of a bankroll with the highest expected log growth.")
    cases: list[dict[str, Any]] = [
        {
            "known": case.known,
            "probability": Share(case.probability),
            "expectations": {key: Share(value) for key, value in case.expectations.items()},
            "best": case.best,
            "kelly": Share(case.kelly),
        }
        for case in result.cases
    ]
    records = (
        dict(zip(result.knowing, map(_known_text, case["known"]), strict=True))
        | {"probability": case["probability"]}
        | {f"{key}_expectation": value for key, value in case["expectations"].items()}
        | {"best": case["best"], "kelly": case["kelly"]}
        for case in cases
    )
    data = {"expectation": gain, "bet_frequency": frequency, "cases": cases}
    stated = [("Knowing", "; ".join(result.knowing) or None, result.knowing)]
    return document(result.assumptions, data, blocks, records, more=stated)

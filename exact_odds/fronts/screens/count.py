"""Count a bet: its effects of removal, and a simulation that is dealt a part at a time."""

import base64
import time
import zlib

import numpy as np

from exact_odds.document.assumed import tags_as_typed
from exact_odds.document.blocks import Table
from exact_odds.document.figures import Fine
from exact_odds.errors import InputError
from exact_odds.fronts.calls import Request, checked
from exact_odds.fronts.screens.design import file_of
from exact_odds.fronts.screens.showing import STYLE, Screen, ask, blocks_of, citation, tiles
from exact_odds.questions.removal.result import Removal
from exact_odds.questions.simulate import QUESTION, run_of
from exact_odds.questions.simulate.result import Simulation, comparison, figures_table, in_words
from exact_odds.questions.simulate.scoring import Tally, play

_SECONDS_A_PART = 0.7
_TRIGGERS_DRAWN = 12
_TILES = ("net_per_shoe", "desirability_index", "n0", "ruin", "bankroll_needed")


def _with_its_bet(request: Request) -> Request:
    """A designed bet comes as its form."""
    form = request.pop("bet", None)
    return request if form is None else request | {"bets": file_of(form, request)}


def effects(request: Request) -> Screen:
    result: Removal = ask("removal", request := _with_its_bet(request))
    (found,) = result.bets.values()

    return {
        "bars": [
            {"range": card, "chance": STYLE.text(Fine(effect)), "size": float(effect)}
            for card, effect in found.effects.items()
            if effect is not None
        ],
        "tags": [
            {
                "label": f"Level {each.level}",
                "tags": tags_as_typed(each.tags),
                "fit": STYLE.text(each.betting_correlation)
                + (", balanced" if each.balanced else ""),
            }
            for each in found.suggested_tags
        ],
        "usual": tags_as_typed(found.usual_tags.tags) if found.usual_tags else "",
    }


def simulated(request: Request) -> Screen:
    """Until all is dealt, the answer is how far it got, and what to `carry` to the next part."""
    carried = request.pop("carry", None)
    run = run_of(checked(QUESTION.options, request := _with_its_bet(request)))
    if len(run.job.assumptions.bets) != 1:
        raise InputError("this counts one bet. Name one.")
    tally, until = None, time.monotonic() + _SECONDS_A_PART
    done = int(carried["shoes"]) if carried else 0
    for first in range(done, run.job.shoes, run.job.chunks().step):
        part = play(run.job, first)
        earlier = tally or (carried and _unpacked(carried["tally"], like=part))
        tally = earlier.plus(part) if earlier else part
        if (done := int(tally.shoes_by_coups.sum())) < run.job.shoes and time.monotonic() > until:
            return {
                "carry": {"shoes": done, "tally": _packed(tally)},
                "progress": done / run.job.shoes,
            }
    assert tally
    return _shown(run.result(tally), request)


def _packed(tally: Tally) -> list[str]:
    arrays = (tally.shoes_by_coups, *tally.sums.values())
    return [base64.b64encode(zlib.compress(each.tobytes())).decode() for each in arrays]


def _unpacked(packed: list[str], like: Tally) -> Tally:
    coups, *sums = (
        np.frombuffer(
            zlib.decompressobj().decompress(base64.b64decode(text), model.nbytes), model.dtype
        ).reshape(model.shape)
        for text, model in zip(packed, (like.shoes_by_coups, *like.sums.values()), strict=True)
    )
    return Tally(coups, dict(zip(like.sums, sums, strict=True)))


def _chart(title: str, table: Table, column: str) -> Screen | None:
    if column not in table.columns:
        return None
    pairs = ((row[0], row[table.columns.index(column)]) for row in table.rows)
    bars = [
        {"range": name, "chance": STYLE.text(size), "size": size}
        for name, size in pairs
        if isinstance(size, float)
    ]
    return {"title": title, "heads": [table.columns[0], column], "bars": bars} if bars[1:] else None


def _shown(result: Simulation, request: Request) -> Screen:
    ((key, bet),) = result.bets.items()
    figures, cuts = figures_table("Figure", bet), comparison("Cut card", bet.by_cut_card)
    triggers = comparison("Trigger", bet.by_trigger, bet.best_trigger)
    charts = [
        _chart("By trigger", Table(triggers.columns, triggers.rows[:_TRIGGERS_DRAWN]), "Index"),
        _chart("By cards behind the cut card", cuts, "Net a shoe"),
    ]
    tables = [each for each in (figures, triggers, cuts) if each.rows and bet.shoes_bet_on]
    return {
        "summary": list(in_words(result, key)),
        "tiles": tiles(
            (str(row[0]), row[1]) for row in figures_table(key, bet, _TILES).rows if tables
        ),
        "charts": list(filter(None, charts)) if tables else [],
        "blocks": blocks_of(tables),
        **citation(result.document(STYLE).assumptions, "simulate", request),
    }

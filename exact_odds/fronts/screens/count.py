"""Makes the screens of "Count a bet": effects of removal, and a simulation dealt in parts."""

import base64
import time
import zlib

import numpy as np

from exact_odds.document import Block, Table, bars
from exact_odds.document.assumed import tags_as_typed
from exact_odds.document.figures import fine
from exact_odds.errors import InputError
from exact_odds.fronts.calls import Request, checked
from exact_odds.fronts.screens import STYLE, Screen, ask, block_of, blocks_of, citation
from exact_odds.fronts.screens.design import file_of
from exact_odds.questions.removal import Removal
from exact_odds.questions.simulate import SimulationOptions, run_of
from exact_odds.questions.simulate.result import (
    Simulation,
    comparisons,
    figures_table,
    in_words,
    play_charts,
    play_tiles,
)
from exact_odds.questions.simulate.scoring import Tally, play

_SECONDS_A_PART = 0.7


def _with_its_bet(request: Request) -> Request:
    """If the request holds a designed bet as the fields of its form, turn those into its file."""
    form = request.pop("bet", None)
    return request if form is None else request | {"bets": file_of(form, request)}


def effects(request: Request) -> Screen:
    result: Removal = ask("removal", request := _with_its_bet(request))
    (bet,) = result.bets.values()
    rows = [(card, fine(effect)) for card, effect in bet.effects.items()]
    chart = bars(Table(("Card", "Effect"), rows), "What removing one card does for the bettor")
    tags = []
    for count in bet.suggested_tags:
        fit = STYLE.text(count.betting_correlation) + (", balanced" if count.balanced else "")
        label = f"Level {count.level}"
        tags.append({"label": label, "tags": tags_as_typed(count.tags), "fit": fit})
    usual = tags_as_typed(bet.usual_tags.tags) if bet.usual_tags else ""
    return {"chart": block_of(chart), "tags": tags, "usual": usual}


def simulated(request: Request) -> Screen:
    """Deal the next part of a simulation, and show the result once every shoe is dealt.

    Until then, the answer is the `progress`, and a `carry` for the page to send with its next call.
    """
    carried = request.pop("carry", None)
    run = run_of(SimulationOptions(**checked(SimulationOptions, request := _with_its_bet(request))))
    if len(run.job.assumptions.bets) != 1:
        raise InputError("this counts one bet. Name one.")
    tally, until = None, time.monotonic() + _SECONDS_A_PART
    done = int(carried["shoes"]) if carried else 0
    for first in range(done, run.job.shoes, run.job.chunks().step):
        part = play(run.job, first)
        earlier = tally or (carried and _unpacked(carried["tally"], like=part))
        tally = earlier.plus(part) if earlier else part
        if (done := int(tally.shoes_by_coups.sum())) < run.job.shoes and time.monotonic() > until:
            carry = {"shoes": done, "tally": _packed(tally)}
            return {"carry": carry, "progress": done / run.job.shoes}
    assert tally
    return _shown(run.result(tally), request)


def _packed(tally: Tally) -> list[str]:
    arrays = (tally.shoes_by_coups, *tally.sums.values())
    return [base64.b64encode(zlib.compress(array.tobytes())).decode() for array in arrays]


def _unpacked(packed: list[str], like: Tally) -> Tally:
    arrays = []
    for text, model in zip(packed, (like.shoes_by_coups, *like.sums.values()), strict=True):
        content = zlib.decompressobj().decompress(base64.b64decode(text), model.nbytes)
        arrays.append(np.frombuffer(content, model.dtype).reshape(model.shape))
    coups, *sums = arrays
    return Tally(coups, dict(zip(like.sums, sums, strict=True)))


def _shown(result: Simulation, request: Request) -> Screen:
    ((key, bet),) = result.bets.items()
    blocks: list[Block] = [" ".join(in_words(result, key))]
    details: list[Block] = []
    if bet.shoes_bet_on:
        blocks += [play_tiles(bet), *(chart for chart in play_charts(bet) if chart.sizes[1:])]
        details = [figures_table("Figure", bet), *comparisons(bet)]
    cited = citation(result.document(STYLE).assumptions, "simulate", request)
    return {"blocks": blocks_of(blocks), "details": blocks_of(details), **cited}

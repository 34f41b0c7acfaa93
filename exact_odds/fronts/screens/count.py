"""Count a bet: its effects of removal, and a simulation that is dealt a part at a time."""

import base64
import time
import zlib

import numpy as np

from exact_odds.document import Block, Table, bars
from exact_odds.document.assumed import tags_as_typed
from exact_odds.document.figures import Figure, fine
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
    """A designed bet comes as its form."""
    form = request.pop("bet", None)
    return request if form is None else request | {"bets": file_of(form, request)}


def effects(request: Request) -> Screen:
    result: Removal = ask("removal", request := _with_its_bet(request))
    (found,) = result.bets.values()
    effects: list[list[Figure]] = [[card, fine(effect)] for card, effect in found.effects.items()]
    title = "What removing one card does for the bettor"

    return {
        "chart": block_of(bars(Table(("Card", "Effect"), effects), title)),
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


def _shown(result: Simulation, request: Request) -> Screen:
    ((key, bet),) = result.bets.items()
    blocks: list[Block] = [" ".join(in_words(result, key))]
    details: list[Block] = []
    if bet.shoes_bet_on:
        blocks += [play_tiles(bet), *(chart for chart in play_charts(bet) if chart.sizes[1:])]
        details = [figures_table("Figure", bet), *comparisons(bet)]
    cited = citation(result.document(STYLE).assumptions, "simulate", request)
    return {"blocks": blocks_of(blocks), "details": blocks_of(details), **cited}

"""Makes the screens of "Count a bet": effects of removal, and a simulation dealt in parts."""

import base64
import time
import zlib
from fractions import Fraction

import numpy as np

from exact_odds.catalog import key_of
from exact_odds.document import Block, Heading, Table, bars
from exact_odds.document.assumed import tags_as_typed
from exact_odds.document.figures import fine
from exact_odds.fronts.calls import Request, checked
from exact_odds.fronts.screens import STYLE, Screen, ask, block_of, blocks_of, citation
from exact_odds.fronts.screens.design import file_of
from exact_odds.questions.removal import Removal
from exact_odds.questions.simulate import SimulationOptions, job_of, purse_of
from exact_odds.questions.simulate.estimates import PlayFigures
from exact_odds.questions.simulate.result import (
    Simulation,
    bets_table,
    comparisons,
    figures_table,
    play_charts,
    play_tiles,
    simulation_of,
)
from exact_odds.questions.simulate.scoring import TOGETHER, Tally, play
from exact_odds.questions.simulate.summary import in_words

_SECONDS_A_PART = 0.7
_WHAT_THEY_MEAN = (
    "N0 is how many coups it takes for the expected win to match the usual swing of luck, so lower"
    " is better. The desirability index is the win per coup over that swing, times 1,000, so higher"
    " is better."
)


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
    request = _with_other_bets(_with_its_bet(request))
    job = job_of(options := SimulationOptions(**checked(SimulationOptions, request)))
    tally, until = None, time.monotonic() + _SECONDS_A_PART
    done = int(carried["shoes"]) if carried else 0
    for first in range(done, job.shoes, job.chunks().step):
        part = play(job, first)
        earlier = tally or (carried and _unpacked(carried, like=part))
        tally = earlier.plus(part) if earlier else part
        if (done := int(tally.shoes_by_coups.sum())) < job.shoes and time.monotonic() > until:
            return {"carry": {"shoes": done, **_packed(tally)}, "progress": done / job.shoes}
    assert tally
    return _shown(simulation_of(job, tally, purse_of(options)), request)


def _with_other_bets(request: Request) -> Request:
    """Add the bets in `also`. The form's count is for its first bet; these get suggested ones."""
    if not (others := request.pop("also", None)):
        return request
    key, bets = key_of(request["bets"]), [request["bets"], *others]
    count = [name for name in ("tags", "trigger", "spread") if name in request]
    keyed = {name: [f"{key}: {request[name]}"] for name in count}
    return request | keyed | {"bets": bets, "level": 2 if "tags" in keyed else None}


def _packed(tally: Tally) -> Screen:
    arrays = (tally.shoes_by_coups, *tally.sums.values())
    by_net = {
        name: {str(net): list(map(repr, coups.tolist())) for net, coups in nets.items()}
        for name, nets in tally.coups_by_net.items()
    }
    packed = [base64.b64encode(zlib.compress(array.tobytes())).decode() for array in arrays]
    return {"arrays": packed, "by_net": by_net}


def _unpacked(packed: Screen, like: Tally) -> Tally:
    arrays, models = [], (like.shoes_by_coups, *like.sums.values())
    for text, model in zip(packed["arrays"], models, strict=True):
        content = zlib.decompressobj().decompress(base64.b64decode(text), model.nbytes)
        arrays.append(np.frombuffer(content, model.dtype).reshape(model.shape))
    coups, *sums = arrays
    by_net = {
        name: {Fraction(net): np.array(by_cut, float) for net, by_cut in nets.items()}
        for name, nets in packed["by_net"].items()
    }
    return Tally(coups, dict(zip(like.sums, sums, strict=True)), by_net)


def _verdict(play: PlayFigures) -> str:
    net, error = play.net_per_shoe.estimate or 0, play.net_per_shoe.standard_error
    if play.shoes_bet_on and error is None:
        return "Too few shoes held a bet to tell: deal more"
    if error and abs(net) < 2 * error:
        return "Too close to tell: deal more shoes"
    return "Yes, this play beats the house" if net > 0 else "No, this play does not beat the house"


def _shown(result: Simulation, request: Request) -> Screen:
    key, bet = (TOGETHER, result.together) if result.together else next(iter(result.bets.items()))
    blocks: list[Block] = [Heading(_verdict(bet)), " ".join(in_words(result, key))]
    details: list[Block] = []
    if bet.shoes_bet_on:
        blocks += [play_tiles(bet), *([_WHAT_THEY_MEAN] if bet.n0 else [])]
        blocks += bets_table(result) if result.together else []
        blocks += [chart for chart in play_charts(bet) if chart.sizes[1:]]
        details = [figures_table("Figure", bet), *comparisons(bet)]
    cited = citation(result.document(STYLE).assumptions, "simulate", request)
    return {"blocks": blocks_of(blocks), "details": blocks_of(details), **cited}

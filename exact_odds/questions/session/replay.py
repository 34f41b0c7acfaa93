"""Replays a betting plan on the coups of a log."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import numpy as np

from exact_odds.bets.bet import NOT_OFFERED
from exact_odds.document import Document, Fact, Result
from exact_odds.document.assumed import document_on
from exact_odds.document.bounded import figure_records
from exact_odds.document.figures import Style, amount_text
from exact_odds.engine import Coups
from exact_odds.errors import InputError, blaming
from exact_odds.game.cards import BY_VALUE
from exact_odds.logs import read_log
from exact_odds.logs.coups import LoggedCoups
from exact_odds.logs.files import LogSource, about_log
from exact_odds.logs.log import HowRead, Log
from exact_odds.logs.options import ReadingOptions
from exact_odds.logs.order import unknown_order
from exact_odds.numeric import Array
from exact_odds.pricing.assumptions import Assumptions, read_bets
from exact_odds.pricing.wagers import net_of
from exact_odds.sessions.play import Play
from exact_odds.sessions.sides import initials
from exact_odds.wording import counted, listed


class Recorded(NamedTuple):
    """A log's coups: each winner's initial, and each side's net and stake on the base wagers."""

    winners: Sequence[str]
    results: Mapping[str, Sequence[tuple[Fraction, Fraction]]]
    log: Log


@dataclass(frozen=True)
class Replay:
    coups: int
    staked: Fraction
    net: Fraction
    lowest: Fraction
    ended: str  # "log", "ruin" or "goal"


def recorded_coups(
    log: LogSource, reading: ReadingOptions, by_side: Mapping[str, Assumptions]
) -> Recorded:
    assumptions = next(iter(by_side.values()))
    if assumptions.coups != Coups(assumptions.tableau):
        raise InputError.phrased(
            "{replay} takes every coup, so {given}, {player} and {banker} have no use. Drop them."
        )
    if assumptions.terms.meter_seed is not None:
        raise InputError.phrased("{replay} needs the jackpot's actual size. Give {jackpot}.")
    game = assumptions.game
    with blaming("replay"):
        main_bets = assumptions._replace(bets=read_bets(game.outcomes, game), wagers={})
        read = read_log(log, reading, main_bets)
        with about_log(log):
            read.require_sound_rows()
            rows = np.flatnonzero(read.coups.is_new)
            results = {side: _results(bets, read.coups, rows) for side, bets in by_side.items()}
    winners = [initials(game)[outcome] for outcome in read.coups.outcome[rows]]
    return Recorded(winners, results, read)


def _results(
    assumptions: Assumptions, coups: LoggedCoups, rows: Array
) -> list[tuple[Fraction, Fraction]]:
    lines = []
    for key, bet in assumptions.bets.items():
        if bet.multipliers:
            raise InputError(
                f"{key} has random multipliers, which a replay cannot follow. Leave it out."
            )
        if not (shown := coups.can_settle(bet)[rows]).all():
            needed = BY_VALUE.lacks(bet.detail_needed) or "the cards"
            raise InputError(
                f"line {coups.lines[rows[shown.argmin()]]}: the {key} bet needs {needed}. Log them"
                f" in columns named {listed(assumptions.game.hands)}, or leave the bet out."
            )
        lines.append(coups.values_of(bet.selector, rows).tolist())

    @cache
    def net_and_stake(matched: tuple[int, ...]) -> tuple[Fraction, Fraction]:
        amounts = zip(assumptions.wagers.values(), matched, strict=True)
        staked = sum((amount for amount, line in amounts if line != NOT_OFFERED), Fraction(0))
        return net_of(assumptions, [(line, 1) for line in matched]), staked

    return list(map(net_and_stake, zip(*lines, strict=True)))


def played_back(play: Play, recorded: Recorded) -> Replay:
    """Replay the plan. If the log's order is in doubt, other orders must give the same answer."""
    places, doubt = [*range(len(recorded.winners))], recorded.log.order_doubt
    replay = _played(play, recorded, places)
    other_orders = [places[::-1], places[1::2] + places[::2]] if doubt else []
    if any(_played(play, recorded, order) != replay for order in other_orders):
        raise unknown_order(doubt)
    return replay


def _played(play: Play, recorded: Recorded, order: list[int]) -> Replay:
    net = staked = lowest = Fraction(0)
    rung = 0
    for played in range(len(order) + 1):
        has_won = play.goal is not None and net >= play.goal
        is_ruined = (floor := play.floor(rung)) is not None and net < floor * play.unit
        if has_won or is_ruined or played == len(order):
            break
        side, coup = play.side(rung), order[played]
        won, placed = (Fraction(0), Fraction(0)) if side is None else recorded.results[side][coup]
        net, staked = net + won * play.multiple(rung), staked + placed * play.multiple(rung)
        rung, lowest = (
            play.next_rung(rung, play.sign(won), recorded.winners[coup]),
            min(lowest, net),
        )
    ended = "goal" if has_won else "ruin" if is_ruined else "log"
    return Replay(played, staked, net, lowest, ended)


_ENDS = {
    "log": "to the end of the log",
    "ruin": "until the next stake could not be covered",
    "goal": "until the goal was reached",
}


def replay_in_words(replay: Replay) -> str:
    return (
        f"On this log the plan played {counted(replay.coups, 'coup')}, {_ENDS[replay.ended]}."
        f" It staked {amount_text(replay.staked)} and netted {amount_text(replay.net)}; its"
        f" lowest point was {amount_text(replay.lowest)}."
    )


@dataclass(frozen=True)
class ReplayAlone(Result):
    """The replay of a plan that can end in too many ways to say how usual its result was."""

    assumptions: Assumptions
    replay: Replay
    stated: Sequence[Fact]
    how_read: HowRead

    def document(self, style: Style) -> Document:
        words = [
            replay_in_words(self.replay),
            "How usual that is cannot be worked out: this plan can end in too many ways.",
        ]
        data = {"coup": None, "session": None, "replay": vars(self.replay)}
        return document_on(
            self.assumptions,
            data | {"summary": words} | self.how_read.data(),
            words + self.how_read.in_words(),
            figure_records(data),
            more=self.stated,
        )

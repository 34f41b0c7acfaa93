"""Replays a log of dealt coups, and tests the shuffle."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Unpack

from exact_odds.bets.bet import has_envy, has_jackpot
from exact_odds.catalog import of_another_game
from exact_odds.document.definitions import as_toml, tableau_data
from exact_odds.document.files import whole_file
from exact_odds.errors import InputError, NoEffectWarning, warn
from exact_odds.game.shoe import Shoe
from exact_odds.options import BETS, CHIP, GAME, ROUNDING, STAKE, Option, switch
from exact_odds.pricing.assumptions import Assumptions, BetOptions, assume, chosen_game, read_terms
from exact_odds.pricing.chosen_bets import read_bets
from exact_odds.pricing.meters import refuse_a_mean_meter
from exact_odds.questions import Question
from exact_odds.questions.audit.followed import Followed
from exact_odds.questions.audit.logs import LogSource, opened_log
from exact_odds.questions.audit.logs.headings import ROLES
from exact_odds.questions.audit.logs.options import (
    LOG,
    READING,
    ReadingOptions,
    layout_of,
    reading_taken_from,
)
from exact_odds.questions.audit.result import Audit
from exact_odds.questions.audit.trials import Replayed, audit_of, replayed
from exact_odds.reading.files import Source, shown_name
from exact_odds.reading.guard import claim, guarded
from exact_odds.reading.shoes import ShoeSource
from exact_odds.wording import Phrase, listed, named

TOPIC = "Check a game or a document"

_STRICT = switch("strict", "Strict", "Also fail on a suspect deal or missing cards.")
_SAVE_TABLEAU: Option[str] = Option(
    "save_tableau",
    "Save the tableau as",
    "FILE",
    "Write the other tableau that the log follows, if any.",
    local=True,
)
_CHIP = CHIP.but(label="Wins are rounded to")


class LogOptions(BetOptions, ReadingOptions, total=False):
    pass


def audit(
    log: LogSource,
    *,
    shoe: ShoeSource | None = None,
    strict: bool = False,
    save_tableau: Source | None = None,
    **options: Unpack[LogOptions],
) -> Audit:
    """Every fault in a log, grouped by cause; tests of its deal; and its rates.

    `log` is a file, or an iterable of mappings. `columns` maps roles to headings that are not
    recognized.

    >>> audit([{"player": "K 5 6", "banker": "2 4"}]).faults[0].kind
    'banker-stood-on-6'
    """
    with guarded():
        claim("save_tableau", save_tableau)
        reading = reading_taken_from(others := dict(options))
        result = audit_of(replay_of(log, reading, assume_for_a_log(shoe, others)))
    for warning in result.warnings:
        warn(warning.problem, type(warning))
    _warn_of_idle_options(result.assumptions, options)
    saved = None if save_tableau is None else _saved(result.follows, save_tableau)
    return replace(result, strict=bool(strict), saved_tableau=saved)


def replay_of(log: LogSource, reading: Mapping[str, Any], assumptions: Assumptions) -> Replayed:
    with opened_log(log) as read:
        layout = layout_of(reading, assumptions)
        return replayed(read, layout, assumptions, can_reread=not isinstance(log, Iterator))


def _saved(follows: Followed | None, path: Source) -> str | None:
    if not follows:
        warn(Phrase("{save_tableau} wrote nothing: the log follows no other tableau throughout."))
        return None
    with whole_file(path) as stream:
        stream.write(as_toml(tableau_data(follows.tableau)).encode())
    return shown_name(path)


def assume_for_a_log(shoe: ShoeSource | None, options: dict[str, Any]) -> Assumptions:
    """The main bets are always known, and a chip needs no stake, since the log has its own."""
    chosen, game = options.get("bets"), chosen_game(options)
    bets = {} if chosen is None else read_bets(chosen, Shoe.from_decks(1), game)
    refuse_a_mean_meter(options)
    for key in (key for key, bet in bets.items() if bet.game != game):
        raise of_another_game(key, bets[key].game, game)
    if multiplied := [key for key, bet in bets.items() if bet.multipliers]:
        raise InputError(
            Phrase(
                "{bets}: {} has random multipliers, and an audit cannot know which cards were"
                " struck. Leave the bet out, and its amounts with {columns:payout=}.",
                multiplied[0],
            )
        )
    stake = STAKE.optional(options.pop("stake", None))
    if options.get("rounding") is not None and options.get("chip") is None:
        raise InputError(
            Phrase("{rounding} needs {chip}, the smallest amount that the table pays.")
        )
    options["stake"] = CHIP.optional(options.get("chip"))
    stand_ins = {"game": game, "bets": game.outcomes, "jackpot": None, "seats": None}
    assumptions = assume(shoe, options | stand_ins, BetOptions)
    terms = read_terms(options, game)._replace(stake=stake)
    return assumptions._replace(bets={**assumptions.bets, **bets}, terms=terms)


def _warn_of_idle_options(assumptions: Assumptions, options: Mapping[str, object]) -> None:
    for option, reaches in (("jackpot", has_jackpot), ("seats", has_envy)):
        if options.get(option) is not None and not any(map(reaches, assumptions.bets.values())):
            warn(
                Phrase("{} has no effect on the bets in this log.", named(option)), NoEffectWarning
            )


QUESTION = Question(
    "audit",
    audit,
    [LOG, *READING, _STRICT, _SAVE_TABLEAU, *GAME, *BETS, STAKE, _CHIP, ROUNDING],
    help=f"It exits with 1 on any fault. The roles that a column can have are {listed(ROLES)}.",
    examples=["coups.csv --decks 6 --strict"],
)

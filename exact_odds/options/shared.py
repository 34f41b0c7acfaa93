"""The options that several questions share, in groups that a question's record inherits."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from fractions import Fraction
from typing import Any

from exact_odds.bets.settlement import ROUNDINGS
from exact_odds.catalog import (
    BetSource,
    GameSource,
    TableauSource,
    load_game,
    load_tableau,
    sent_bet,
)
from exact_odds.errors import InputError
from exact_odds.game.cards import Card
from exact_odds.game.game import PUNTO_BANCO, Game
from exact_odds.game.shoe import Shoe
from exact_odds.game.tableau import Tableau
from exact_odds.options import (
    Amount,
    OneOf,
    Option,
    Options,
    Switch,
    Texts,
    Whole,
    Words,
    as_list,
    switch,
    whole,
)
from exact_odds.reading.cards import Cards, Labelled, read_removed
from exact_odds.reading.numbers import (
    Number,
    read_amount,
    read_commission,
    read_number,
    read_payout,
    read_share,
)
from exact_odds.reading.shoes import ShoeSource, read_decks
from exact_odds.sessions.rebates import Rebates, Tiers, read_tiers
from exact_odds.wording import listed, quoted

MAX_SEATS = 1_000_000
MAX_DECIMALS = 100
FORMATS = ("text", "json", "csv", "markdown", "html", "latex")

Bets = BetSource | Iterable[BetSource] | Mapping[str, BetSource]
Wager = str | tuple[BetSource, Number]
Wagers = str | Iterable[Wager] | Mapping[Any, Number]


def _sent_bets(value: Any) -> Any:
    if isinstance(value, dict) and "line" not in value:
        return {key: sent_bet(each) for key, each in value.items()}
    return list(map(sent_bet, value)) if isinstance(value, list) else sent_bet(value)


def _sent_wagers(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    return [[sent_bet(w[0]), *w[1:]] if isinstance(w, list) and w else w for w in value]


def _read_paytables(given: object) -> list[str]:
    """Write each choice of payouts as text, with any key first. A list of payouts is one choice."""

    def joined(payouts: object) -> str:
        if isinstance(payouts, Set | Mapping):
            raise InputError("give a bet's payouts as a list, in the order of its lines.")
        return "; ".join(map(str, as_list(payouts)))

    if isinstance(given, Mapping):
        return [f"{key}: {joined(payouts)}" for key, payouts in given.items()]
    entries = [joined(given)] if isinstance(given, Set) else list(map(str, as_list(given)))
    are_payouts = all(re.fullmatch(r"(?i)[\d.,/:]+( (to|for) \d+)?|push|lose", e) for e in entries)
    return [joined(entries)] if entries and are_payouts else entries


def _read_meter(value: object) -> Fraction:
    if (meter := read_number(value)) < 0:
        raise InputError(f"{quoted(value)} is negative. Give 0 or more.")
    return meter


class ShoeOptions(Options):
    decks: Option[Number, Shoe | None] = Option(
        "Decks", "N", "Fresh decks, 8 by default; inf draws with replacement.", read_decks
    )
    shoe: Option[ShoeSource, ShoeSource | None] = Option(
        "Shoe",
        "SPEC|FILE",
        'Any shoe, as labelled counts: "0=96 1=24 ... 9=24".',
        file_name="shoe.csv",
    )
    sheet: Option[str | int, str | None] = Option(
        "Sheet", "NAME", "Which sheet of a workbook to read.", str
    )
    remove: Option[Cards | int | Mapping[Any, int], Mapping[Card, int]] = Option(
        "Other cards out",
        "CARDS",
        'Cards already out: "K 5 9h" or "5=12 K=3".',
        read_removed,
        default={},
        repeatable=True,
        confused_with=("--seen", "--dealt", "--out", "--used", "--burn", "--discard", "--played"),
        hint="For cards that are already out, use --remove.",
    )


class GameOption(Options):
    game: Option[GameSource, Game] = Option(
        "Game",
        "NAME|FILE",
        "punto-banco (the default), dragon-tiger, top-card, three-card, three-card-genting, or a"
        " file.",
        load_game,
        default=PUNTO_BANCO,
        file_name="game.toml",
    )


class RuleOptions(GameOption):
    tableau: Option[TableauSource, Tableau | None] = Option(
        "Drawing rules",
        "NAME|FILE",
        "standard (the default), 7-up, baccarat-gold, italian-literal, french-literal, or a file.",
        load_tableau,
        file_name="tableau.toml",
    )


class CoupOptions(Options):
    given: Words = Option(
        "Given", "CONDITION", 'Only the coups that meet it: "player.initial == 5".'
    )
    player: Option[Cards | int, Cards | None] = Option(
        "Player's cards", "CARDS", "The start of Player's hand in this coup."
    )
    banker: Option[Cards | int, Cards | None] = Option(
        "Banker's cards", "CARDS", "The start of Banker's hand in this coup."
    )


class BetOption(Options):
    bets: Option[Bets, Bets | None] = Option(
        "Bets",
        "NAME|FILE",
        "A catalog bet or family, a file, KEY=FILE, or all.",
        flag="--bet",
        repeatable=True,
        sent=_sent_bets,
        confused_with=["--wager"],
        hint="Name the bet with --bet.",
    )


class WagerOption(Options):
    wagers: Option[Wagers, Wagers | None] = Option(
        "Wagers",
        "BET=AMOUNT",
        "An amount on a bet; banker=1 by default.",
        flag="--wager",
        repeatable=True,
        sent=_sent_wagers,
        confused_with=("--bet", "--stake", "--amount"),
        hint="Give the bet and its amount together, as in --wager banker=100.",
    )
    wager: Option[Wagers, Wagers | None] = Option()  # the same, as the command line spells it


class PayoutOptions(Options):
    pays: Option[Number | Iterable[Number] | Mapping[str, Any], Sequence[str]] = Option(
        "Paytable",
        "PAYTABLE",
        'A named paytable, all, or a payout for each line: "12 18". With several bets, put the key'
        ' first: "lucky-6: B".',
        _read_paytables,
        default=(),
        repeatable=True,
    )
    max_win: Amount = Option(
        "Largest win", "AMOUNT", "The most that one bet wins on one coup.", read_amount
    )
    tie_pays: Amount = Option(
        "Tie pays", "PAYOUT", 'What Tie pays, 8 to 1 by default: 9, 17/2, "9 for 1".', read_payout
    )
    commission: Amount = Option(
        "Commission", "RATE", "Taken off Banker's wins; 5% by default.", read_commission
    )
    jackpot: Amount = Option(
        "Jackpot meter",
        "AMOUNT",
        "The meter, for a bet that pays a share of it.",
        _read_meter,
        confused_with=("--meter-seed", "--contribution"),
        hint="A long-run mean has no use here. Give the meter as it stands, with --jackpot.",
    )
    seats: Whole = Option(
        "Seats",
        "N",
        "Bettors on a bet that pays envy, you included; 1 by default.",
        whole(1, MAX_SEATS),
    )


class MeterOptions(Options):
    meter_seed: Amount = Option(
        "Meter seed",
        "AMOUNT",
        "In place of a jackpot: what the meter starts again from.",
        _read_meter,
    )
    contribution: Amount = Option(
        "Contribution", "RATE", "The share of each stake that feeds the meter.", read_share
    )


class StakeOption(Options):
    stake: Amount = Option(
        "Stake",
        "S",
        "The stake: shows each expectation in money, and goes with a chip size.",
        read_amount,
    )


class ChipOptions(Options):
    chip: Amount = Option(
        "Smallest chip", "C", "The smallest chip: each win is a multiple of it.", read_amount
    )
    rounding: Words = Option(
        "Rounding", "down|up|nearest", "How wins are rounded; down by default.", OneOf(ROUNDINGS)
    )


class TagOption(Options):
    tags: Option[Labelled, Labelled | None] = Option(
        "Tags", "TAGS", 'Count tags: "4=-1 5=-1 8=2", or a row, "A-T: 0 0 0 -1 -1 -1 -1 2 2 0".'
    )


class RebateOptions(Options):
    rebate: Option[Rebates, Tiers] = Option(
        "Rebate",
        "RATE[@LOSS]",
        "The share of a final loss that is returned; repeat it for tiers.",
        read_tiers,
        default=(),
        repeatable=True,
    )
    rolling: Amount = Option("Rolling", "RATE", "Cash back on every stake lost.", read_share)


class DigitsOption(Options):
    digits: Whole = Option("Decimals", "N", "Decimals shown; 4 by default.", whole(0, MAX_DECIMALS))


class ExactOption(Options):
    exact: Switch = switch("Exact fractions", "Fractions in place of decimals.")


class WritingOptions(Options):
    format: Words = Option("Format", "FORMAT", f"{listed(FORMATS, 'or')}.", OneOf(FORMATS))
    value: Texts = Option(
        "Figure",
        "PATH",
        "One figure, by its dotted path in the JSON. With --vary, each is a column.",
        default=(),
        repeatable=True,
    )
    vary: Texts = Option(
        "Vary",
        "OPTION=VALUES",
        'A table, with a row for each value of an option: "decks=1 6 8".',
        default=(),
        repeatable=True,
    )
    output: Words = Option("Output", "FILE", "Write here, whole or not at all.", local=True)


class OutputOptions(WritingOptions, DigitsOption, ExactOption):
    """How the command line shows a result."""


class EventOptions(ShoeOptions, RuleOptions, CoupOptions):
    """The options of a question about coups, with no bets."""


class TermOptions(PayoutOptions, StakeOption, ChipOptions):
    """The options that say how a bet is settled."""


class BetOptions(ShoeOptions, RuleOptions, BetOption, TermOptions, MeterOptions):
    """The options of a question about bets that are placed on every coup."""


class OddsOptions(BetOptions, CoupOptions):
    """The options of a question about bets, which may also single out some coups."""


class WagerOptions(WagerOption, EventOptions, PayoutOptions, MeterOptions, ChipOptions):
    """The options of a question about money, in which each bet has its own stake."""


def coups_option(help: str, most: int, label: str = "Coups") -> Whole:
    hint = "For the number of hands, use --coups."
    confused = ("--hands", "--rounds", "--games")
    return Option(label, "N", help, whole(1, most), confused_with=confused, hint=hint)

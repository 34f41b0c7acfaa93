"""Lists the catalog's bets, or prints the file of one of them."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, starmap

from exact_odds.bets.bet import Bet, Line
from exact_odds.catalog import bet_names, bet_text, families, key_of, keys_named, load_bet
from exact_odds.document import Block, Document, Result, Table
from exact_odds.document.definitions import (
    bet_data,
    digest,
    game_data,
    payout_as_typed,
    paytables_data,
)
from exact_odds.document.figures import Figure, Style
from exact_odds.errors import blaming
from exact_odds.game.cards import BY_VALUE
from exact_odds.options import Option, Words, taking
from exact_odds.options.shared import GameOption, WritingOptions
from exact_odds.questions import Question
from exact_odds.reading.files import names_a_file
from exact_odds.wording import as_flag, listed


class CatalogOptions(GameOption):
    first = "name"
    name: Words = Option(
        "Bet",
        "NAME",
        "A family, or all, to list its bets in full; or one bet, to print its file.",
        positional=True,
    )


class Catalog(Result):
    """Every bet of a game, or those that a name chooses."""

    file = ""  # the text of the bet's file, if the name is of one bet

    def __init__(self, options: CatalogOptions) -> None:
        self.name, self.game = options.name, options.game
        with blaming("name"):
            if self.name is None or key_of(self.name) == "all":
                keys = bet_names(all=True, game=self.game)
            elif names_a_file(self.name) or len(keys := keys_named(self.name, self.game)) == 1:
                self.file, keys = bet_text(self.name, self.game), [key_of(self.name)]
        self.bets = {key: load_bet(key, game=self.game) for key in keys}

    def document(self, style: Style) -> Document:
        about = {key: _about(bet) for key, bet in self.bets.items()}
        bets = {
            key: about[key]
            | bet_data(bet)
            | {"other_names": bet.other_names, "paytables": paytables_data(bet)}
            for key, bet in self.bets.items()
        }
        assumed = {} if self.game.draws else {"game": game_data(self.game)}
        records = ({"bet": key, **entry} for key, entry in about.items())
        blocks = self._families(style) if self.name is None else self._in_full(style)
        file = {"text": [self.file]} if self.file else {}
        return Document({"assumptions": assumed, "bets": bets}, (), blocks, records, verbatim=file)

    def _families(self, style: Style) -> list[Block]:
        rows = [
            [family, ", ".join(_in_short(keys))] for family, keys in families(self.game).items()
        ]
        return [
            Table(("Family", "Bets"), [rows[0], *sorted(rows[1:])]),
            f"That is {len(self.bets)} bets. Name a family, or all, to see each bet's rule and"
            " payouts. Name one bet to print its file, ready to copy and edit.",
            *style.hint("To price a bet or a whole family, use {bets:NAME} with the main command."),
        ]

    def _in_full(self, style: Style) -> list[Block]:
        rows = [[key, _needs(bet), _described(bet, style)] for key, bet in self.bets.items()]
        return [Table(("Bet", "Needs", "Rule"), rows), "Name one bet to print its file."]


def _about(bet: Bet) -> dict[str, Figure]:
    return {
        "name": bet.name,
        "needs": _needs(bet),
        "rule": bet.rule,
        "source": bet.source,
        "options": " ".join(starmap(as_flag, bet.options_needed.items())) or None,
        "sha256": digest(bet),
        "family": bet.family,
    }


def _needs(bet: Bet) -> str:
    return BY_VALUE.lacks(bet.detail_needed) or "values"


def _in_short(keys: Sequence[str]) -> Iterator[str]:
    """List keys, with a long run of numbers or ranks as a range, such as "tie-0 to tie-9"."""
    for _, alike in groupby(keys, lambda key: re.sub(r"-(\d+|[ajqk])$", "", key)):
        run = list(alike)
        yield from [f"{run[0]} to {run[-1]}"] if len(run) > 5 else run


def _described(bet: Bet, style: Style) -> str:
    """Give a bet's rule, its payouts in each paytable, its other names and what it needs."""

    def payouts(lines: Sequence[Line]) -> str:
        return ", ".join(payout_as_typed(line).removesuffix(" to 1") for line in lines)

    needed = list(starmap(style.naming, bet.options_needed.items()))
    sentences = [
        bet.rule,
        not bet.has_jackpot and f"Pays {payouts(bet.lines)}.",
        *(f"Paytable {table.name}: {payouts(table.lines)}." for table in bet.paytables),
        bet.other_names and f"Also called {listed(bet.other_names, 'or')}.",
        needed and f"Needs {listed(needed)}.",
    ]
    return " ".join(str(sentence) for sentence in sentences if sentence)


@taking(CatalogOptions)
def _catalog(options: CatalogOptions) -> Catalog:
    return Catalog(options)


QUESTION = Question(
    "bets",
    _catalog,
    examples={
        "How do I start a bet of my own?": "lucky-6 --output my-bet.toml",
        "Which bets are on a six?": "sixes",
    },
    shown_with=WritingOptions,
)

"""Lists the catalog's bets, or prints the file of one of them."""

from itertools import starmap

from exact_odds.bets.bet import Bet, detail_needed, options_needed
from exact_odds.catalog import bet_names, bet_text, key_of, load_bet
from exact_odds.document import Block, Document, Result, Table
from exact_odds.document.definitions import bet_data, digest, game_data
from exact_odds.document.figures import Figure, Style
from exact_odds.errors import blaming
from exact_odds.game.cards import BY_VALUE
from exact_odds.options import Option, Words, taking
from exact_odds.options.shared import GameOption, WritingOptions
from exact_odds.questions import Question
from exact_odds.wording import as_flag, listed


class CatalogOptions(GameOption):
    first = "name"
    name: Words = Option(
        "Bet",
        "NAME",
        "A catalog bet, whose file is then printed, ready to copy and edit.",
        positional=True,
    )


class Catalog(Result):
    def __init__(self, options: CatalogOptions) -> None:
        self.name, self.game = options.name, options.game
        names = bet_names(all=True, game=self.game) if self.name is None else [self.name]
        with blaming("name"):
            self.bets = {key_of(name): load_bet(name, game=self.game) for name in names}

    def document(self, style: Style) -> Document:
        about = {key: _about(bet) for key, bet in self.bets.items()}
        rows = [[key, about[key]["needs"], _rule(bet, style)] for key, bet in self.bets.items()]
        bets = {
            key: about[key] | bet_data(bet) | {"other_names": bet.other_names}
            for key, bet in self.bets.items()
        }
        assumed = {} if self.game.draws else {"game": game_data(self.game)}
        table = Table(("Bet", "Needs", "Rule"), rows)
        blocks: list[Block] = [table, "'baccarat-odds bets NAME' prints a bet's file."]
        records = ({"bet": key, **entry} for key, entry in about.items())
        file = {} if self.name is None else {"text": map(bet_text, [self.name], [self.game])}
        return Document({"assumptions": assumed, "bets": bets}, (), blocks, records, verbatim=file)


def _about(bet: Bet) -> dict[str, Figure]:
    return {
        "name": bet.name,
        "needs": BY_VALUE.lacks(detail_needed(bet)) or "values",
        "rule": bet.rule,
        "source": bet.source,
        "options": " ".join(starmap(as_flag, options_needed(bet).items())) or None,
        "sha256": digest(bet),
    }


def _rule(bet: Bet, style: Style) -> str | None:
    needed = list(starmap(style.naming, options_needed(bet).items()))
    return f"{bet.rule} Needs {listed(needed)}." if needed else bet.rule


@taking(CatalogOptions)
def _catalog(options: CatalogOptions) -> Catalog:
    return Catalog(options)


QUESTION = Question(
    "bets", _catalog, examples=["lucky-6 --output my-bet.toml"], shown_with=WritingOptions
)

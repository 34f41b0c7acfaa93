"""The catalog of bets, or one bet's file."""

from itertools import starmap

from exact_odds.bets.bet import Bet, detail_needed, options_needed
from exact_odds.catalog import GameSource, bet_names, bet_text, key_of, load_bet
from exact_odds.document.blocks import Document, Table
from exact_odds.document.definitions import bet_data, digest, game_data
from exact_odds.document.figures import Figure, Style
from exact_odds.document.result import Result
from exact_odds.errors import blaming
from exact_odds.game.cards import BY_VALUE
from exact_odds.options import FORMAT, GAME_NAME, OUTPUT_FILE, TEXT, VALUE, Option
from exact_odds.pricing.assumptions import chosen_game
from exact_odds.questions import Question
from exact_odds.wording import as_flag, listed

TOPIC = "Look up the odds"


_NAME: Option[str] = Option(
    "name",
    "Bet",
    "NAME",
    "A catalog bet, whose file is then printed, ready to copy and edit.",
    types=TEXT,
    positional=True,
)


class Catalog(Result):
    def __init__(self, name: str | None = None, *, game: GameSource | None = None) -> None:
        self.name, self.game = name, chosen_game({"game": game})
        names = bet_names(all=True, game=self.game) if name is None else [name]
        with blaming("name"):
            self.bets = {key_of(each): load_bet(each, game=self.game) for each in names}

    def document(self, style: Style) -> Document:
        about = {key: _about(bet) for key, bet in self.bets.items()}
        rows = [[key, about[key]["needs"], _rule(bet, style)] for key, bet in self.bets.items()]
        data = {
            key: about[key] | bet_data(bet) | {"other_names": bet.other_names}
            for key, bet in self.bets.items()
        }
        return Document(
            {
                "assumptions": {} if self.game.draws else {"game": game_data(self.game)},
                "bets": data,
            },
            (),
            [
                Table(("Bet", "Needs", "Rule"), rows),
                "'baccarat-odds bets NAME' prints a bet's file.",
            ],
            ({"bet": key, **entry} for key, entry in about.items()),
            verbatim={} if self.name is None else {"text": map(bet_text, [self.name], [self.game])},
        )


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


QUESTION = Question(
    "bets",
    Catalog,
    [_NAME, GAME_NAME],
    examples=["lucky-6 --output my-bet.toml"],
    shown_with=[FORMAT, VALUE, OUTPUT_FILE],
)

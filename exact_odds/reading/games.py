"""Game files."""

import keyword
import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from exact_odds.bets import facts
from exact_odds.bets.checker import FUNCTIONS
from exact_odds.bets.condition import syntax_tree, vocabulary_of
from exact_odds.errors import InputError, LimitError, located
from exact_odds.game.coup import HANDS
from exact_odds.game.game import Game
from exact_odds.game.shoe import DRAW_SIZE, MAX_DECKS
from exact_odds.reading.numbers import read_commission, read_integer, read_payout, read_share
from exact_odds.reading.toml_files import SHARED_KEYS, check_keys, fields_of, required, text_field
from exact_odds.wording import quoted

MAX_RANKING, MAX_BURN = 10, 10

_TAKEN = {
    *facts.COUP_FACTS,
    *facts.HAND_FACTS,
    *facts.CARD_FACTS,
    *facts.SIDES,
    *FUNCTIONS,
    *keyword.kwlist,
    "hand",
    "card",
    "all",
} - {*HANDS}


def parse_game(written: str | Mapping[str, Any], default_name: str) -> Game:
    fields = fields_of(written)
    check_keys(fields, (*SHARED_KEYS, *_READERS))
    for key, example in _REQUIRED.items():
        required(fields, key, f"{key} = {example}")
    read = {}
    for key in filter(fields.__contains__, _READERS):
        with located(key):
            read[key] = _READERS[key](fields[key])
    name, rule, source = (text_field(fields, key) for key in ("name", "rule", "source"))
    game = Game(name or default_name, rule=rule, source=source, **read)
    with located("ranking"):
        vocabulary_of(game)
    return game


def _read_hands(names: object) -> tuple[str, str]:
    match names:
        case [str(first), str(second)] if first.lower() != second.lower():
            return _hand_name(first), _hand_name(second)
    raise InputError('a game has two, with different names. Write ["dragon", "tiger"].')


def _hand_name(written: str) -> str:
    if not re.fullmatch(r"[a-z][a-z_]{0,29}", name := written.strip().lower()):
        raise InputError(f"{quoted(written)} cannot be a name in a condition. Use one plain word.")
    if name in _TAKEN:
        raise InputError(
            f"{quoted(name)} is already a word of the conditions. Choose another name."
        )
    return name


def _read_cards(value: object) -> int:
    if (cards := read_integer(value, 1)) > DRAW_SIZE // 2:
        raise LimitError(f"{cards} to each hand is more than six cards a coup. Use 1, 2 or 3.")
    return cards


def _read_ranking(value: object) -> tuple[str, ...]:
    texts = [value] if isinstance(value, str) else value
    if not (isinstance(texts, list) and 1 <= len(texts) <= MAX_RANKING):
        raise InputError(f'it is a list of 1 to {MAX_RANKING} expressions. Write ["hand.total"].')
    return tuple(syntax_tree(text)[0] for text in texts)


_REQUIRED = {
    "hands": '["dragon", "tiger"]',
    "cards": "1",
    "ranking": '["hand.first.number"]',
    "tie_pays": "8",
}
_READERS: dict[str, Callable[[Any], Any]] = {
    "hands": _read_hands,
    "cards": _read_cards,
    "ranking": _read_ranking,
    "decks": partial(read_integer, least=1, most=MAX_DECKS),
    "tie_pays": read_payout,
    "tie_loses": read_share,
    "commission": read_commission,
    "burn": partial(read_integer, least=0, most=MAX_BURN),
}

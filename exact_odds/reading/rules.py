"""Reads a game or a tableau from its TOML file, or from a mapping with the same keys."""

import keyword
import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from exact_odds.bets import facts
from exact_odds.bets.checker import FUNCTIONS
from exact_odds.bets.condition import syntax_tree, vocabulary_of
from exact_odds.errors import InputError, LimitError, located
from exact_odds.game.cards import RANKS, VALUES
from exact_odds.game.game import HANDS, Game
from exact_odds.game.shoe import DRAW_SIZE, MAX_DECKS
from exact_odds.game.tableau import Tableau
from exact_odds.reading.numbers import read_commission, read_integer, read_payout, read_share
from exact_odds.reading.toml_files import (
    SHARED_KEYS,
    Fields,
    check_keys,
    fields_of,
    flag_field,
    required,
    text_field,
)
from exact_odds.wording import quoted

_AGAINST, _PRINTED = "banker_draws_against", "player_first_card"
_KEYS = ("naturals", "two_card_tie_ends_coup", "player_draws_on", "banker_draws_on", _AGAINST)
MAX_RANKING, MAX_BURN = 10, 10

_RESERVED_WORDS = {
    *facts.COUP_FACTS,
    *facts.HAND_FACTS,
    *facts.CARD_FACTS,
    *facts.SIDES,
    *FUNCTIONS,
    *keyword.kwlist,
    "hand",
    "card",
    "all",
} - {*HANDS, "opening", "suited", "straight"}  # a hand may have these names


def parse_tableau(source: str | Mapping[str, Any], default_name: str) -> Tableau:
    fields = fields_of(source)
    check_keys(fields, (*SHARED_KEYS, *_KEYS, _PRINTED))
    naturals = _digits(fields.get("naturals", [8, 9]), "naturals")
    return Tableau(
        name=text_field(fields, "name") or default_name,
        naturals=naturals,
        two_card_tie_ends_coup=flag_field(fields, "two_card_tie_ends_coup"),
        player_draws_on=_drawing_totals(fields, "player_draws_on", naturals),
        banker_draws_on=_drawing_totals(fields, "banker_draws_on", naturals),
        banker_draws_against=_banker_rows(fields, naturals),
        rule=text_field(fields, "rule"),
        source=text_field(fields, "source"),
        player_first_card=_printed_rank(fields[_PRINTED]) if _PRINTED in fields else None,
    )


def _printed_rank(value: object) -> str:
    rank = str(value).strip().upper().replace("T", "10")
    if rank not in RANKS:
        raise InputError(
            f'{_PRINTED}: {quoted(value)} is not a rank. Give one with no suit, like "7" or "K".'
        )
    return rank


def _digits(value: object, key: str) -> frozenset[int]:
    if not isinstance(value, list):
        raise InputError(f"{key} is not a list. Write it like [0, 1, 2], or [] for none.")
    for place, item in enumerate(value):
        if type(item) is not int or item not in VALUES:
            raise InputError(
                f"{key} holds {quoted(item)}. Use whole numbers from 0 to 9, without quotes;"
                " a ten-value card is 0."
            )
        if item in value[:place]:
            raise InputError(f"{key} lists {item} twice. List it once.")
    return frozenset(value)


def _drawing_totals(fields: Fields, key: str, naturals: frozenset[int]) -> frozenset[int]:
    totals = _digits(required(fields, key, f"{key} = [0, 1, 2, 3, 4, 5]"), key)
    if totals & naturals:
        raise _natural_draws(key, min(totals & naturals))
    return totals


def _natural_draws(key: str, total: int) -> InputError:
    return InputError(
        f"{key} draws on {total}, a natural, which ends the coup. Take it out, or change naturals."
    )


def _banker_rows(fields: Fields, naturals: frozenset[int]) -> tuple[frozenset[int], ...]:
    rows = required(fields, _AGAINST, f"[{_AGAINST}], then a row such as 6 = [6, 7] for each total")
    if not isinstance(rows, dict):
        fix = f"Write [{_AGAINST}], then rows like 6 = [6, 7]."
        raise InputError(f"{_AGAINST} is not a table. {fix}")
    for key in rows:
        if key not in map(str, VALUES):
            raise InputError(
                f"[{_AGAINST}] has a row {quoted(key)}. Its rows are Banker totals, 0 to 9;"
                " other keys go above it."
            )
    draws_against = []
    for total in VALUES:
        if str(total) not in rows and total not in naturals:
            raise InputError(
                f"[{_AGAINST}] has no row for Banker {total}. Add one; {total} = [] always stands."
            )
        draws_against.append(_digits(rows.get(str(total), []), f"[{_AGAINST}] row {total}"))
        if draws_against[-1] and total in naturals:
            raise _natural_draws(f"[{_AGAINST}]", total)
    return tuple(draws_against)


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
    raise InputError('a game needs two different names. Write ["dragon", "tiger"].')


def _hand_name(written: str) -> str:
    if not re.fullmatch(r"[a-z][a-z_]{0,29}", name := written.strip().lower()):
        raise InputError(f"{quoted(written)} cannot be a name in a condition. Use one plain word.")
    if name in _RESERVED_WORDS:
        raise InputError(f"{quoted(name)} already has a meaning in conditions. Use another name.")
    return name


def _read_hand_size(value: object) -> int:
    if (cards := read_integer(value, 1)) > DRAW_SIZE // 2:
        raise LimitError(f"{cards} to each hand is more than six cards a coup. Use 1, 2 or 3.")
    return cards


def _read_ranking(value: object) -> tuple[str, ...]:
    texts = [value] if isinstance(value, str) else value
    if not (isinstance(texts, list) and 1 <= len(texts) <= MAX_RANKING):
        raise InputError(f'it must list 1 to {MAX_RANKING} expressions. Write ["hand.total"].')
    return tuple(syntax_tree(text)[0] for text in texts)


_REQUIRED = {
    "hands": '["dragon", "tiger"]',
    "cards": "1",
    "ranking": '["hand.first.number"]',
    "tie_pays": "8",
}
_READERS: dict[str, Callable[[Any], Any]] = {
    "hands": _read_hands,
    "cards": _read_hand_size,
    "ranking": _read_ranking,
    "decks": partial(read_integer, least=1, most=MAX_DECKS),
    "tie_pays": read_payout,
    "tie_loses": read_share,
    "commission": read_commission,
    "burn": partial(read_integer, least=0, most=MAX_BURN),
}

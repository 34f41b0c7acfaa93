"""Tableau files."""

from collections.abc import Mapping
from typing import Any

from exact_odds.errors import InputError
from exact_odds.game.cards import RANKS, VALUES
from exact_odds.game.tableau import Tableau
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
            f'{_PRINTED}: {quoted(value)} is no rank. Give one without a suit, such as "7" or "K".'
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
        raise InputError(
            f"{_AGAINST} is not a table. Write [{_AGAINST}], then rows like 6 = [6, 7]."
        )
    for key in rows:
        if key not in map(str, VALUES):
            raise InputError(
                f"[{_AGAINST}] has a row {quoted(key)}. Its rows are Banker totals, 0 to 9;"
                " other keys go above it."
            )
    found = []
    for total in VALUES:
        if str(total) not in rows and total not in naturals:
            raise InputError(
                f"[{_AGAINST}] has no row for Banker {total}. Add one; {total} = [] always stands."
            )
        found.append(_digits(rows.get(str(total), []), f"[{_AGAINST}] row {total}"))
        if found[-1] and total in naturals:
            raise _natural_draws(f"[{_AGAINST}]", total)
    return tuple(found)

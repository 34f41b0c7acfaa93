"""Reads a bet from its TOML file, or from a mapping or a form with the same keys."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import lcm
from typing import Any, TypeVar

from exact_odds.bets.bet import LOSE, REMAINDER, Bet, Line, Multiple, Multipliers, Paytable, Struck
from exact_odds.bets.condition import parse_cards, parse_condition
from exact_odds.errors import InputError, LimitError, OddsError, Problem, located, under
from exact_odds.game.cards import BY_CARD, DECK
from exact_odds.game.game import PUNTO_BANCO, Game
from exact_odds.reading.cards import card_or_none
from exact_odds.reading.numbers import (
    read_amount,
    read_integer,
    read_number,
    read_payout,
    read_rate,
    read_share,
    text_of,
)
from exact_odds.reading.toml_files import (
    SHARED_KEYS,
    Fields,
    check_keys,
    flag_field,
    plain_text,
    required,
    text_field,
)
from exact_odds.wording import FileKey, Phrase, counted, listed, quoted

MAX_LINES = 500
MAX_PAYTABLES = 100
MAX_MULTIPLIERS = 12
MAX_MULTIPLIER = 1_000_000  # so that a variance fits a double

_NAMED_PAYOUTS = {"push": Fraction(0), "lose": LOSE, "tie_pays": None, "tie-pays": None}
_NAME_KEYS = (*SHARED_KEYS, "other_names", "family")
_BET_KEYS = (*_NAME_KEYS, "offered", "game", "tableau", "fee", "multipliers", "paytables")
_LINE_KEYS = ("name", "when", "pays", "commission", "loses", "jackpot", "envy", "multiplied_by")
_MULTIPLIED_BY = FileKey("multiplied_by")
# Keys that a designer expects at the top of a bet, and where each goes.
_WHERE_KEYS_GO = {
    "jackpot": Phrase(
        'Give a line its share, as in jackpot = "100%", and the meter with {jackpot}.'
    ),
    "envy": "Put it under each [[line]] that pays it.",
    "multiplied_by": "Put it under each [[line]] that is multiplied.",
    "commission": Phrase(
        "Put commission = true under a [[line]], and give the rate with {commission}."
    ),
    "seats": Phrase("Give it with {seats}."),
    "stake": Phrase("Give it with {stake}."),
}

Value = TypeVar("Value")
_Readers = Mapping[str, Callable[[Any], Any]]


def parse_bet(fields: Fields, place: str, default_name: str, game: Game) -> Bet:
    """Read a bet from the keys and values of its file. Errors start with `place`."""
    with located(place):
        if stray := min(fields.keys() & _WHERE_KEYS_GO.keys(), default=None):
            fix = _WHERE_KEYS_GO[stray]
            raise InputError.phrased("'{}' is not a key of the whole bet. {}", stray, fix)
        check_keys(fields, (*_BET_KEYS, "line"))
        entries = _line_entries(fields)
        name = text_field(fields, "name") or default_name
        rule, source, tableau = (text_field(fields, key) for key in ("rule", "source", "tableau"))
        other_names = _optional(fields, "other_names", _read_names) or ()
        family = text_field(fields, "family")
        fee = _optional(fields, "fee", _read_fee) or Fraction(0)
        multipliers = _optional(fields, "multipliers", _multipliers)
    with located(f"{place}, offered"):
        offered = parse_condition(fields["offered"], game) if "offered" in fields else None
    lines: list[Line] = []
    taken = {REMAINDER.casefold()}
    for number, entry in enumerate(entries, 1):
        title = entry.get("name")
        shown = f' ("{quoted(title)[1:-1]}")' if isinstance(title, str) else ""
        with located(f"{place}, line {number}{shown}"), under("line", number - 1):
            line = _line(entry, game, default_name="Win" if len(entries) == 1 else f"Line {number}")
            if line.name.casefold() in taken:
                problem = f"the name {quoted(line.name)} is taken. Give this line its own."
                raise InputError(problem).but(key=("name",))
            if line.multiplied_by and not multipliers:
                fix = "Add the cards struck, and the times that they pay."
                raise InputError.phrased("{} needs the bet's multipliers. {}", _MULTIPLIED_BY, fix)
            taken.add(line.name.casefold())
            lines.append(line)
    if multipliers and not any(line.multiplied_by for line in lines):
        problem = 'no line uses the multipliers. Add {:"player"} to one.'
        raise InputError.phrased(problem, _MULTIPLIED_BY).at(place)
    bet = Bet(name, tuple(lines), offered, rule, source, fee, multipliers, tableau, game)
    with located(place):
        paytables = _optional(fields, "paytables", partial(_paytables, bet)) or ()
    return replace(bet, other_names=other_names, family=family, paytables=paytables)


def _paytables(bet: Bet, tables: object) -> tuple[Paytable, ...]:
    if not isinstance(tables, dict):
        raise InputError("it is not a table. Write [paytables], and under it B = [12, 18].")
    if len(tables) > MAX_PAYTABLES:
        raise LimitError(f"the limit is {MAX_PAYTABLES}. Put the others in a copy of the bet.")
    taken, paytables = {"all", *_NAMED_PAYOUTS}, []
    for name, written in tables.items():
        with located(quoted(name)):
            if name in _BET_KEYS:
                raise InputError("it belongs to the bet. Move it above [paytables].")
            if key_in(name) in taken:
                raise InputError("that name is taken, by a paytable or a word of ours. Rename it.")
            if not re.fullmatch(r"[^\W\d_][^:;=]*", plain_text(name, "it")):
                raise InputError(
                    "a paytable's name starts with a letter, and has no colon, semicolon or equals"
                    " sign. Rename it."
                )
            taken.add(key_in(name))
            table = written if isinstance(written, dict) else {"pays": written}
            check_keys(table, ("pays", "source"))
            if not isinstance(payouts := required(table, "pays", "pays = [12, 18]"), list):
                raise InputError("write its payouts as a list, as in [12, 18].")
            source = text_field(table, "source") or bet.source
            paytables.append(Paytable(name, lines_paying(bet, payouts), source))
    return tuple(paytables)


def key_in(name: str) -> str:
    """Spell a name as a key is spelt: in lowercase, with hyphens for its spaces."""
    return "-".join(name.lower().split())


def lines_paying(bet: Bet, payouts: Sequence[object]) -> tuple[Line, ...]:
    """Give each of a bet's lines another payout, which may also be one like "lose 50%"."""
    if len(payouts) != len(bet.lines):
        names = listed(quoted(line.name) for line in bet.lines[:12]) + "..." * bool(bet.lines[12:])
        raise InputError(
            f"{bet.name} takes {counted(len(bet.lines), 'payout')}, not {len(payouts):,}. Give one"
            f" for each line in order, pushes included: {names}."
        )
    lines = []
    for line, payout in zip(bet.lines, payouts, strict=True):
        with located(f"the payout of {quoted(line.name)}"):
            if text_of(payout).startswith("-"):
                raise InputError('a payout cannot be negative. Write "lose", or "lose 50%".')
            part = text_of(payout).partition("lose ")[2]
            pays = -_read_positive_share(part) if part else _read_pays(payout)
            if line.multiplied_by and pays is not None and pays <= 0:
                raise InputError("this line is multiplied, so it must pay a win. Give one.")
        lines.append(line._replace(pays=pays, for_one="for" in text_of(payout)))
    return tuple(lines)


def read_struck(written: object) -> Struck:
    """Read the multiplied cards, such as "Kh=2 5c=8" or a mapping. "none" or "" is no cards."""
    if isinstance(written, Mapping):
        pairs = [(str(card), str(times)) for card, times in written.items()]
    else:
        parts = written if isinstance(written, list | tuple) else [written]
        text = re.sub(r"\s*[=:]\s*", "=", " ".join(map(str, parts)))
        words = re.split(r"[\s;|]+|,(?=\s*\w\w+=|\s|$)", "" if text_of(text) == "none" else text)
        pairs = [word.partition("=")[::2] for word in words if word]
    struck = {}
    for label, times in pairs:
        card = card_or_none(label)
        if not card or card.detail != BY_CARD or not times:
            raise InputError(
                f"{quoted(label)} is not a card with its suit and its multiplier. Write Kh=2 5c=8."
            )
        if card in struck:
            raise InputError(f"{card} is struck twice. Give each card once, with one multiplier.")
        struck[card] = _read_multiplier(times.lower().strip("x"))
    return struck


def field_problems(fields: Fields, game: Game = PUNTO_BANCO) -> Iterator[Problem]:
    """Check each field of a bet's form on its own, and yield a problem for each bad one."""
    read_condition = partial(parse_condition, game=game)
    yield from _problems(fields, {"fee": _read_fee, "offered": read_condition})
    if table := fields.get("multipliers"):
        readers = {key: partial(_weighted, key) for key in _CHOICE_READERS}
        yield from _problems({"cards": "", "times": ""} | table, readers, "multipliers")
    line_readers: _Readers = {
        "when": read_condition,
        "pays": _read_pays,
        "loses": _read_positive_share,
        "jackpot": _read_jackpot,
        "envy": read_amount,
        "multiplied_by": partial(parse_cards, game=game),
    }
    for place, line in enumerate(fields["line"]):
        needed = {"when": ""} if line.keys() & {"loses", "jackpot"} else {"when": "", "pays": ""}
        yield from _problems(needed | line, line_readers, "line", place)


def _problems(fields: Fields, readers: _Readers, *path: str | int) -> Iterator[Problem]:
    for key in filter(fields.__contains__, readers):
        try:
            readers[key](fields[key])
        except OddsError as error:
            yield error.problem._replace(key=(*path, key))


def _optional(fields: Fields, key: str, read: Callable[[Any], Value]) -> Value | None:
    if key not in fields:
        return None
    with located(key), under(key):
        return read(fields[key])


def _line_entries(fields: Fields) -> list[Fields]:
    entries = fields.get("line")
    if not (isinstance(entries, list) and entries and all(isinstance(e, dict) for e in entries)):
        raise InputError("the bet has no lines. Start each with [[line]], then 'when' and 'pays'.")
    if len(entries) > MAX_LINES:
        raise LimitError(f"a bet may have {MAX_LINES} lines, not {len(entries):,}. Merge some.")
    return entries


def _read_names(names: object) -> tuple[str, ...]:
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise InputError('it must be a list of names in quotes. Write ["Tiger"].')
    return tuple(plain_text(name, "a name") for name in names)


def _line(entry: Fields, game: Game, default_name: str) -> Line:
    if misplaced := min(entry.keys() & {*_BET_KEYS} - {"name"}, default=None):
        raise InputError(f"'{misplaced}' belongs to the bet. Move it above the first [[line]].")
    check_keys(entry, _LINE_KEYS)
    line = Line(
        name=text_field(entry, "name") or default_name,
        when=parse_condition(required(entry, "when", 'when = "banker.wins"'), game),
        pays=_pays(entry),
        commission=flag_field(entry, "commission"),
        jackpot=_optional(entry, "jackpot", _read_jackpot) or Fraction(0),
        envy=_optional(entry, "envy", read_amount) or Fraction(0),
        multiplied_by=_optional(entry, "multiplied_by", partial(parse_cards, game=game)),
        for_one="for" in text_of(entry.get("pays")),
    )
    if line.multiplied_by and line.pays is not None and line.pays <= 0:
        problem = "{} multiplies a win, and this line pays none. Take it out."
        raise InputError.phrased(problem, _MULTIPLIED_BY)
    return line


def _pays(entry: Fields) -> Fraction | None:
    if (lost := _optional(entry, "loses", _read_positive_share)) is not None:
        if other := entry.keys() & {"pays", "jackpot"}:
            keys = FileKey("loses"), FileKey(min(other))
            raise InputError.phrased("{} takes the place of {}. Keep one.", *keys)
        return -lost
    if "jackpot" in entry and "pays" not in entry:
        return LOSE  # the stake is not returned
    return _read_pays(required(entry, "pays", 'pays = "8 to 1"'))


def _read_pays(pays: object) -> Fraction | None:
    fix = Phrase('Write "lose", or for a part fill in {:"1/2"}.', FileKey("loses"))
    if not (word := text_of(pays)):
        raise InputError('it has no payout. Write one like "8 to 1".')
    if word.startswith("-"):
        raise InputError.phrased("a payout cannot be negative. {}", fix)
    if word in _NAMED_PAYOUTS:
        return _NAMED_PAYOUTS[word]
    if word.startswith("lose"):
        raise InputError.phrased("{} is not a payout. {}", quoted(pays), fix)
    if "jackpot" in word or "progressive" in word:
        fix = Phrase('Give the line a share, with {:"100%"}.', FileKey("jackpot"))
        raise InputError.phrased("{} is not a payout. {}", quoted(pays), fix)
    return read_payout(pays)


def _read_jackpot(value: object) -> Fraction:
    # Over 100 it cannot be a percentage that lacks its sign, so it is the meter.
    if re.fullmatch(r"\$?(?!100$)[1-9][\d,]{2,}", text_of(value)):
        fix = Phrase('Write the line\'s share, as in "100%", and give the meter with {jackpot}.')
        raise InputError.phrased("{} is an amount. {}", quoted(value), fix)
    return _read_positive_share(value)


def _read_positive_share(value: object) -> Fraction:
    if not (share := read_share(value)):
        raise InputError("a share of 0 does nothing. Give more, or take it out.")
    return share


def _read_fee(value: object) -> Fraction:
    if (rate := read_rate(value)) < 0:
        raise InputError(f"{quoted(value)} is negative. Use 0% or more.")
    return rate


def _multipliers(table: object) -> Multipliers:
    if not isinstance(table, dict):
        raise InputError("it is not a table. Write [multipliers], then cards and times.")
    if misplaced := table.keys() & {*_BET_KEYS} - {"multipliers"}:
        raise InputError(f"'{min(misplaced)}' belongs to the bet. Move it above [multipliers].")
    check_keys(table, ("cards", "times"))
    cards = _weighted("cards", required(table, "cards", "cards = { 2 = 50, 3 = 25 }"))
    times = _weighted("times", required(table, "times", "times = { 2 = 50, 3 = 25 }"))
    if len(times) > MAX_MULTIPLIERS:
        raise LimitError(f"times: the limit is {MAX_MULTIPLIERS} multipliers. Merge some.")
    return Multipliers(tuple(sorted(cards.items())), tuple(sorted(times.items())))


def _read_multiplier(text: str) -> Multiple:
    if (times := read_number(text, point_is_certain=True)) < 1:
        raise InputError(f"{quoted(text)} would shrink a win. Use 1 or more.")
    if times > MAX_MULTIPLIER:
        raise LimitError(f"{quoted(text)} is over the limit of {MAX_MULTIPLIER:,}. Use less.")
    return int(times) if times.denominator == 1 else times


_CHOICE_READERS: _Readers = {
    "cards": partial(read_integer, least=0, most=len(DECK)),
    "times": _read_multiplier,
}


def _read_weights(text: str) -> dict[str, str]:
    """Split text such as "2=50 3=25" into choices and weights. In "2 3", each weighs 1."""
    words = re.findall(r"[^\s,;]+", re.sub(r"\s*=\s*", "=", text))
    if not words:
        raise InputError("it is empty. Write each choice = its weight, as in 2=50 3=25.")
    pairs = [word.split("=") for word in words]
    widths = set(map(len, pairs))
    has_number_with_comma = any(re.fullmatch(r"\d+,\d+[,;]?", word) for word in text.split())
    if widths not in ({1}, {2}) or (widths == {1} and has_number_with_comma):
        raise InputError(
            f"{quoted(text)} is not clear. Write each choice = its weight, with no comma inside a"
            " number, as in 2=1250 2.5=500."
        )
    weights = {choice: weight[0] if weight else "1" for choice, *weight in pairs}
    if len(weights) < len(pairs):
        raise InputError("a choice is listed twice. Give each once.")
    return weights


def _weighted(key: str, entries: object) -> dict[Any, int]:
    """Read the multipliers' "cards" or "times": each choice, with a weight scaled to be whole."""
    read = _CHOICE_READERS[key]
    with located(key):
        if isinstance(entries, str):
            entries = _read_weights(entries)
        if type(entries) is int:
            raise InputError(f"it needs a weight. For always the same, write {{ {entries} = 1 }}.")
        if not isinstance(entries, dict) or any(isinstance(w, dict) for w in entries.values()):
            raise InputError('write each choice = its weight, as in { 2 = 50, "2.5" = 25 }.')
        # Weights are relative, so "50%" beside a plain 25 could mean either 50 or 1/2.
        percents = {text_of(weight).endswith("%") for weight in entries.values()}
        if len(percents) > 1:
            raise InputError("only some weights are percentages. Give the % sign to all or none.")
        weigh = read_rate if True in percents else read_number
        weights = {read(choice): weigh(weight) for choice, weight in entries.items()}
        if len(weights) < len(entries):
            raise InputError("a choice is listed twice. Give each once.")
        if not any(weights.values()) or min(weights.values()) < 0:
            raise InputError("weights cannot be negative, or all 0. Give some above 0.")
    scale = lcm(*(weight.denominator for weight in weights.values()))
    return {choice: int(weight * scale) for choice, weight in weights.items() if weight}

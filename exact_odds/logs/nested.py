"""Finds the sheet, table or JSON path that holds the coups, and gives each nested bet a row."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, count, islice
from typing import Any

from exact_odds.errors import InputError
from exact_odds.logs.columns import evidence
from exact_odds.logs.contents import holds_coups
from exact_odds.logs.headings import compact, could_be
from exact_odds.logs.layout import Layout
from exact_odds.logs.table import Leftover, Origin, table_of
from exact_odds.reading.blocks import SAMPLE_ROWS, BrokenRow, Rows
from exact_odds.reading.records import is_card, rows_of_records
from exact_odds.wording import listed, named, quoted

Path = tuple[str, ...]

_BET_KEYS = ("bets", "wagers", "sidebets")
_BETTOR_KEYS = ("participants", "players", "seats", "bettors", "users", "customers")
_SHOE_KEYS = {"shoe", "shoeid", "shoenumber", "shoeno", "shoeindex"}
_MOST_PATHS = 200
_RECENT_LISTS = 50  # a feed may take turns among so many tables


def chosen_part(samples: Mapping[str, Rows], layout: Layout, kind: str, origin: Origin) -> str:
    """Choose the sheet, table or JSON path to read, from a sample of the first rows of each.

    If none shows coups, the largest is chosen, so that the refusal is about that one.
    """
    tables = {name: table_of([sample], origin) for name, sample in samples.items()}
    shown = {name: evidence(table, layout) for name, table in tables.items()}

    def holds_game_data(name: str) -> bool:
        headed = zip(tables[name].header, tables[name].columns, strict=True)
        stakes = (column for heading, column in headed if could_be(heading, "stake"))
        fewest = 1 if name else 2  # one stake at the top of some JSON is a setting
        has_stakes = any(column.tally.total() >= fewest for column in stakes)
        return has_stakes or holds_coups(samples[name].rows) or shown[name] > 1

    def merit(name: str) -> tuple[bool, bool, int, int]:
        size = len(samples[name].header) * len(samples[name].rows)
        return not layout.skips(name), holds_game_data(name), shown[name], size

    chosen = max(samples, key=merit) if layout.rows is None else _named(layout.rows, samples, kind)
    for name, sample in samples.items():
        if name != chosen and sample.rows:
            origin.leftovers[Leftover(kind, name, holds_game_data(name))] = 0
    origin.part = chosen
    return chosen


def _named(name: str, names: Collection[str], kind: str) -> str:
    for same in (str, str.lower):
        for candidate in names:
            if same(candidate) == same(name.strip()):
                return candidate
    there = f"Use {listed(map(quoted, names), 'or')}." if any(names) else "Drop it."
    raise InputError(f"it has no {kind} {quoted(name)}. {there}").at(named("rows"))


def json_blocks(
    by_line: bool, values: Iterator[tuple[int, Any]], layout: Layout, origin: Origin
) -> Iterator[Rows]:
    """Find the coups in JSON values, as blocks of rows numbered by line or else by item."""
    if layout.select is not None:
        values = _selected(values, layout.select)
    opening = list(islice(values, SAMPLE_ROWS))
    paths = dict.fromkeys([(), *islice(_paths([value for _, value in opening]), _MOST_PATHS)])
    by_name = {".".join(path): path for path in paths}
    samples = {name: _sample(opening, path, paths) for name, path in by_name.items()}
    path = by_name[chosen_part(samples, layout, "JSON path", origin)]
    for other in list(origin.leftovers):  # the bets within the coups are read with them
        steps = by_name.get(other.name, ("",))
        if steps[: len(path)] == path and compact(steps[-1]) in (*_BET_KEYS, *_BETTOR_KEYS):
            del origin.leftovers[other]
    origin.format = "JSON Lines" if by_line else "JSON"
    origin.format += f" (at {quoted(origin.part)})" if path else ""
    origin.has_lines = by_line
    coups = _records_at(chain(opening, values), path)
    return blocks_of_coups(coups if by_line else enumerate((coup for _, coup in coups), 1))


def _sample(values: list[tuple[int, Any]], path: Path, paths: Iterable[Path]) -> Rows:
    """Return the first rows at a path, blanking the lists under it, which are judged separately."""
    sample = next(blocks_of_coups(islice(_records_at(values, path), SAMPLE_ROWS)), Rows([], []))
    below = {".".join(other[len(path) :]) for other in paths if other[: len(path)] == path}
    for place in (at for at, key in enumerate(sample.header) if key in below):
        for row in sample.rows:
            row[place : place + 1] = [""] * len(row[place : place + 1])
    return sample


def _is_record(value: Any) -> bool:
    return isinstance(value, dict) and not is_card(value)


def _members(value: Any) -> Iterator[Any]:
    """Yield the records in a list, flattening nested lists. Any other value is yielded whole."""
    if type(value) is list and (not value or any(isinstance(v, dict | list) for v in value[:9])):
        for item in value:
            yield from _members(item)
    else:
        yield value


def _paths(parents: list[Any], path: Path = ()) -> Iterator[Path]:
    """Yield each sequence of keys that leads to a list of records."""
    children: dict[str, list[Any]] = {}
    for record in islice(filter(_is_record, _members(parents)), SAMPLE_ROWS):
        for key, value in record.items():
            if isinstance(value, dict | list):
                children.setdefault(key, []).append(value)
    for key, values in children.items():
        if any(map(_holds_records, values)):
            yield (*path, key)
        yield from _paths(values, (*path, key))


def _holds_records(value: Any) -> bool:
    return type(value) is list and _is_record(next(_members(value), None))


def _records_at(values: Iterable[tuple[int, Any]], path: Path) -> Iterator[tuple[int, Any]]:
    """Yield each record at a path, with its line. One inside a shoe's record gains its number."""
    shoes, lists = count(1), count()
    recent: deque[list[Any]] = deque(maxlen=_RECENT_LISTS)

    def under(value: Any, depth: int, shoe: int | None) -> Iterator[Any]:
        if type(value) is list and value and type(value[0]) is list and _holds_records(value):
            for member in value:
                yield from under(member, depth, shoe)
            return
        marks = {}
        if depth == len(path) and type(value) is list:
            if repeated := _count_repeated(value, recent):
                value = value[repeated:]
            elif number := next(lists):
                marks["JSON list"] = str(number)
        for record in _members(value):
            if depth == len(path) or not isinstance(record, dict):
                if depth in (0, len(path)):  # a broken line is reported, whatever the path
                    yield _in_shoe(record | marks if isinstance(record, dict) else record, shoe)
            elif (inner := record.get(path[depth])) is not None:
                is_shoe = path[depth - 1 : depth] == ("shoes",) or _names_a_shoe(record)
                yield from under(inner, depth + 1, next(shoes) if is_shoe else shoe)

    return ((line, coup) for line, value in values for coup in under(value, 0, None))


def _count_repeated(coups: list[Any], recent: deque[list[Any]]) -> int:
    """Count the opening coups that repeat a recent list. A feed may resend the shoe so far."""
    earlier = next((sent for sent in recent if coups[: len(sent)] == sent != coups), None)
    if earlier:
        recent.remove(earlier)
    recent.appendleft(coups)
    return len(earlier or ())


def _names_a_shoe(record: Mapping[str, Any]) -> bool:
    return any(compact(key) in _SHOE_KEYS and isinstance(v, str | int) for key, v in record.items())


def _in_shoe(record: Any, shoe: int | None) -> Any:
    if shoe is None or not isinstance(record, dict) or _names_a_shoe(record):
        return record
    return {"shoe": str(shoe)} | record


def blocks_of_coups(coups: Iterator[tuple[int, Any]]) -> Iterator[Rows]:
    return rows_of_records(coups, _per_bet)


def _per_bet(record: Any) -> list[Any]:
    """Split a coup's record into one for each of its bets, which may be several bettors'."""
    if not isinstance(record, dict):
        return [record]
    if "schema" in record:  # our own JSON, whose assumptions are no part of the coup
        record = {key: value for key, value in record.items() if key != "assumptions"}
    for key, value in record.items():
        if type(value) is dict and (inner := _per_bet(value))[0] is not value:
            return [record | {key: bet} for bet in inner]
        if type(value) is list and (not value or type(value[0]) is dict):
            if compact(str(key)) in _BET_KEYS:
                return _each_bet(record)
            if compact(str(key)) in _BETTOR_KEYS and value:
                return [record | {key: bet} for bettor in value for bet in _per_bet(bettor)]
    return [record]


def _each_bet(record: dict[str, Any]) -> list[Any]:
    keys = [k for k, v in record.items() if compact(str(k)) in _BET_KEYS and type(v) is list]
    rest = {key: value for key, value in record.items() if key not in keys}
    return [rest | {keys[0]: bet} for key in keys for bet in record[key]] or [rest]


def _selected(values: Iterator[tuple[int, Any]], expression: str) -> Iterator[tuple[int, Any]]:
    """Apply a JMESPath expression to each value, and yield the results that are not empty."""
    import jmespath

    has_any, unseen = False, None
    for line, value in values:
        try:
            search = jmespath.compile(expression)
            chosen = value if isinstance(value, BrokenRow) else search.search(value)
        except (ValueError, TypeError, RecursionError) as error:
            cause = quoted(" ".join(str(error).split()).rstrip("^ "), limit=150)
            raise InputError.phrased("correct {select}, which is JMESPath: {}.", cause) from None
        unseen = _keys_needed(search.parsed) if unseen is None else unseen
        _cross_off(unseen, value)
        if chosen not in (None, []) or chosen is value:
            has_any = True
            yield line, chosen
    if not has_any:
        raise InputError.phrased("check {select} against the file's keys: it selects nothing.")
    if unseen:  # JMESPath reads a misspelt key as null, which would go unchecked
        raise InputError.phrased("correct {select}: the file has no key {}.", quoted(min(unseen)))


def _keys_needed(parsed: Any) -> set[str]:
    """Find the keys that an expression reads, but for those that it makes or can do without."""
    pairs = (node for node in _needed_nodes(parsed) if node["type"] == "key_val_pair")
    return _keys_read(parsed) - {p["value"] for p in pairs if p["value"] not in _keys_read(p)}


def _keys_read(parsed: Any) -> set[str]:
    return {node["value"] for node in _needed_nodes(parsed) if node["type"] == "field"}


def _needed_nodes(node: Any) -> Iterator[Any]:
    """Walk a parsed expression, but not into `||` or `not_null`, which allow a missing key."""
    if not isinstance(node, dict):
        return
    if node["type"] != "or_expression" and node.get("value") != "not_null":
        yield node
        for child in node["children"]:
            yield from _needed_nodes(child)


def _cross_off(unseen: set[str], value: Any) -> None:
    """Take from `unseen` each key that the value has, at any depth."""
    waiting = [value]
    while waiting and unseen:
        if isinstance(value := waiting.pop(), dict):
            unseen.difference_update(value)
            waiting += value.values()
        elif isinstance(value, list):
            waiting += value

"""Turns a case into plain data, and stores such data compactly."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import sympy

import exact_odds
import exact_odds.batch

SAMPLES = Path(__file__).parent / "samples"
WORDING = {"message", "details", "description", "rule", "summary"}  # for people, so free to improve
DOCUMENTED = """
    total_ways outcomes bets lines name pays ways probability one_in odds_against contribution
    house_edge house_edge_resolved rtp hit_frequency push_frequency offer_frequency variance
    standard_deviation scores differences situation tableau against expectation effects
    suggested_tags given_tags level tags balanced betting_correlation counts running true
    favorable bet_frequency units_per_100_coups seed coups_per_shoe average_expectation
    units_per_shoe estimate standard_error limit solution practical value coups faults line kind
    causes reading header_line columns follows observations observed exact tolerance verdict
    file command found current stale
    coup session nets covariance ahead even behind ruin goal expected_coups expected_staked at_least
    at_most rebate_cost break_even_rebate bankroll_needed percentiles histogram low high decimal
    error_bound expected_runs free_bet match_play dead_chips rebate break_even_rolling quit_loss
    quit_win cases known expectations best kelly player banker proof total cards draws lower upper
    round paytables passed replayed fairness suspect player_total banker_total winner used
"""
TABLEAU_KEYS = """
    name naturals two_card_tie_ends_coup player_draws_on banker_draws_on banker_draws_against
"""
SYMBOLS = {"decks": 11, "commission": Fraction(3, 101), "tie_pays": Fraction(59, 7)}
SHORTEST_SHARED = 120


def answer(kind, case, run):
    """`run` takes a command line, and returns its exit status and its output; or is a server."""
    if kind == "http":
        return served(case, run)
    if kind == "call":
        return plain(eval(case, vocabulary()))
    status, out, *_ = run(case + " --format json" * (kind == "json"))
    if kind == "status":
        return status
    if kind == "json":
        return {"status": status, "out": json.loads(out, object_hook=without_wording)}
    if kind == "cite":
        out = Path(case.split()[-1]).read_text(encoding="utf-8")
    return {"status": status, "out": out.splitlines()}


def served(case, server):
    """A case is a route, and then a JSON body or "@" and a file to upload."""
    route, body = case.split(" ", 1)
    headers = {"Content-Type": "application/json"}
    if body.startswith("@"):
        body, headers = Path(body[1:]).read_bytes(), {"Content-Type": "application/octet-stream"}
    reply = server.send("POST", f"/api/{route}", body, headers)
    found = {"status": reply.status, "type": reply.headers["Content-Type"]}
    if reply.status != 200:
        return found | {"keys": dict.fromkeys(reply.json, True)}
    if found["type"] != "application/json":
        return found | {"file": reply.headers["Content-Disposition"]}
    return found | {"out": json.loads(reply.body, object_hook=without_wording)}


def without_wording(mapping):
    return {key: value for key, value in mapping.items() if key not in WORDING}


def vocabulary():
    """The names that a call may use."""
    modules = (exact_odds, exact_odds.batch)
    public = {name: getattr(module, name) for module in modules for name in module.__all__}
    helpers = (Decimal, Fraction, Path, refusal, raised, progress_of)
    tools = {each.__name__: each for each in helpers}
    return {**public, **tools, "exact_odds": exact_odds, "np": np}


def refusal(call, *arguments, **options):
    try:
        call(*arguments, **options)
    except exact_odds.OddsError as error:
        return error
    return None


def raised(call, *arguments, **options):
    error = refusal(call, *arguments, **options)
    return error and {each.__name__: True for each in type(error).__mro__ if is_public(each)}


def is_public(kind):
    return kind is ValueError or kind.__name__ in exact_odds.__all__


def progress_of(**options):
    calls = []
    exact_odds.simulate(progress=lambda done, total: calls.append([done, total]), **options)
    return calls[-1]


def plain(value):
    """A result as JSON data that still tells a Fraction from an int, a float or a text."""
    match value:
        case None | bool() | int() | str():
            return value
        case float():
            return "NaN" if np.isnan(value) else float(value)
        case Fraction():
            return f"Fraction({value})"
        case np.ndarray():
            return {"dtype": str(value.dtype), "items": plain(value.tolist())}
        case sympy.Basic():  # by its value at a point, since equal expressions print differently
            at = {symbol: SYMBOLS[symbol.name] for symbol in value.free_symbols}
            return {"symbols": sorted(map(str, at)), "value": str(value.subs(at))}
        case _ if type(value).__name__ == "Card":
            return str(value)
        case exact_odds.Bet():
            return "Bet"
        case exact_odds.Shoe():
            return attributes(value, "size decks composition")
        case exact_odds.Tableau():
            return attributes(value, TABLEAU_KEYS)
        case Mapping():
            return {str(key): plain(each) for key, each in value.items() if key not in WORDING}
        case Set():
            return sorted(value)
        case Sequence() if not hasattr(value, "_fields"):
            return [plain(each) for each in value]
    return attributes(value, DOCUMENTED)


def attributes(value, names):
    return {name: plain(getattr(value, name)) for name in names.split() if hasattr(value, name)}


def shuffle_sample():
    """Tells whether this numpy shuffles as the recording's did, which numpy does not promise."""
    random = np.random.default_rng(np.random.SeedSequence(1, spawn_key=(0,)))
    return random.permuted(np.tile(np.arange(12), (2, 1)), axis=1).tolist()


def compact(value):
    return json.dumps(value, separators=(",", ":"))


def write_recording(path, about, found):
    """A line about the release, then one for each part that recurs, then one for each case.

    "@3" stands for the part of that name, and "=19/20" for {"exact": "19/20", "decimal": 0.95}.
    """
    uses, names, parts = Counter(), {}, []

    def tally(value):
        if isinstance(value, dict | list):
            uses[text := compact(value)] += 1
            if uses[text] == 1:
                for each in value.values() if isinstance(value, dict) else value:
                    tally(each)

    def packed(value):
        if not isinstance(value, dict | list):
            return value
        if (text := compact(value)) in names:
            return names[text]
        if isinstance(value, list):
            short = [packed(each) for each in value]
        elif set(value) == {"exact", "decimal"} and value == quantity(value["exact"]):
            return "=" + value["exact"]
        else:
            short = {key: packed(each) for key, each in value.items()}
        if uses[text] == 1 or len(text) < SHORTEST_SHARED:
            return short
        names[text] = f"@{len(names)}"
        parts.append(["part", names[text], short])
        return names[text]

    tally(list(found.values()))
    cases = [[*case, packed(value)] for case, value in found.items()]
    text = "".join(compact(line) + "\n" for line in (about, *parts, *cases))
    path.write_text(text, encoding="utf-8", newline="\n")
    assert read_recording(path) == (about, found)


def quantity(exact):
    return {"exact": exact, "decimal": float(Fraction(exact))}


def read_recording(path):
    about, *lines = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    parts = {name: value for kind, name, value in lines if kind == "part"}

    def unpacked(value):
        if isinstance(value, dict):
            return {key: unpacked(each) for key, each in value.items()}
        if isinstance(value, list):
            return [unpacked(each) for each in value]
        if isinstance(value, str) and value in parts:
            return unpacked(parts[value])
        if isinstance(value, str) and value.startswith("=") and value[-1].isdigit():
            return quantity(value[1:])
        return value

    return about, {(kind, case): unpacked(value) for kind, case, value in lines if kind != "part"}

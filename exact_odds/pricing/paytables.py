"""Applies the option `pays`, which gives a bet one of its named paytables, or any payouts."""

import re
from collections.abc import Mapping, Sequence

from exact_odds.bets.bet import Bet, Paytable, with_paytable
from exact_odds.errors import InputError, about, warn
from exact_odds.options import Options, split_values
from exact_odds.options.shared import PayoutOptions
from exact_odds.reading.bets import key_in, lines_paying
from exact_odds.wording import Phrase, listed, quoted

_MOST_NAMED = 8


def repriced(
    bets: Mapping[str, Bet], options: Options, beside: Mapping[str, Bet] = {}
) -> dict[str, Bet]:
    """Give the bets the payouts that the options choose. Those may also be for a bet `beside`."""
    if not (entries := options.seen_as(PayoutOptions).pays):
        return dict(bets)
    with about("pays"):
        chosen = _by_key(entries, {**beside, **bets})
        priced = dict[str, Bet]()
        for key, bet in bets.items():
            for new_key, new in _versions(key, bet, chosen.get(key)).items():
                if new_key != key and new_key in bets:
                    raise InputError(f"two bets would have the key {quoted(new_key)}. Rename one.")
                priced[new_key] = new
    if {*chosen.values()} == {"all"} and not any({**beside, **bets}[k].paytables for k in chosen):
        warn(Phrase("{pays:all} has no effect: these bets have no further paytables."))
    return priced


def base_key(key: str, bet: Bet) -> str:
    """The key without the paytable's name that "all" adds: lucky-6 for lucky-6-b."""
    return key.removesuffix(f"-{key_in(bet.paytable)}") if bet.paytable else key


def repriced_for_money(
    bets: Mapping[str, Bet], options: Options, beside: Mapping[str, Bet] = {}
) -> dict[str, Bet]:
    """Like `repriced`, for bets with money on them, each of which has just one paytable."""
    priced = repriced(bets, options, beside)
    if names := [bet.paytable for key, bet in priced.items() if key not in bets]:
        raise InputError.phrased(
            "{pays}: a stake is on one paytable, not on all. Leave it out, or choose {}.",
            listed(dict.fromkeys(names), "or"),
        )
    return priced


def _by_key(entries: Sequence[str], bets: Mapping[str, Bet]) -> dict[str, str]:
    """Find which bets each entry is for. Return the text of each such bet's choice."""
    chosen: dict[str, str] = {}
    for entry in entries:
        name, colon, text = entry.partition(":")
        if not colon or not (keys := _keys_named(name.strip(), bets)):
            if colon and re.search("[a-z]", name.lower()) and " to " not in name:
                raise InputError(f"{quoted(name)} is not a chosen bet. Use {_some(bets)}.")
            keys, text = list(bets), entry
            if len(bets) > 1 and key_in(entry) != "all":
                raise InputError(
                    f"{quoted(entry)} could be for {_some(bets)}. Put the bet first, as in"
                    f" {quoted(f'{keys[-1]}: {entry}')}."
                )
        if twice := chosen.keys() & keys:
            raise InputError(f"{min(twice)} is given payouts twice. Keep one choice for it.")
        chosen |= dict.fromkeys(keys, "all" if key_in(text) == "all" else text.strip())
    return chosen


def _keys_named(name: str, bets: Mapping[str, Bet]) -> list[str]:
    """Find the chosen bet that has this key, or else those with this other name or family."""
    if name in bets:
        return [name]
    names = {key: (key, bet.name, bet.family or "", *bet.other_names) for key, bet in bets.items()}
    return [key for key in bets if name and key_in(name) in map(key_in, names[key])]


def _some(bets: Mapping[str, Bet]) -> str:
    keys = list(bets)
    return listed(keys[:_MOST_NAMED] + ["another"] * bool(keys[_MOST_NAMED:]), "or")


def _versions(key: str, bet: Bet, text: str | None) -> dict[str, Bet]:
    """Return the bet at each paytable that `text` chooses, by key."""
    named = {key_in(paytable.name): paytable for paytable in bet.paytables}
    if text is None:
        return {key: bet}
    if text == "all":
        return {key: bet} | {f"{key}-{name}": with_paytable(bet, named[name]) for name in named}
    if key_in(text) in named:
        return {key: with_paytable(bet, named[key_in(text)])}
    if text[:1].isalpha() and not re.match("push|lose|tie.pays", text.lower()):
        names = listed((paytable.name for paytable in bet.paytables), "or")
        fix = f"Choose {names}, or give" if names else "It has no named ones, so give"
        raise InputError(f"{key} has no paytable {quoted(text)}. {fix} a payout for each line.")
    payouts = [payout.rstrip(",") for payout in split_values(text)]
    if ";" not in text and (words := re.findall(r"(?i) (?:to|for|:) |\blose \d", text)):
        if words[1:] or len(payouts) > 3:
            raise InputError(f"{quoted(text)} is not clear. Put semicolons between the payouts.")
        payouts = [text]
    return {key: with_paytable(bet, Paytable("; ".join(payouts), lines_paying(bet, payouts)))}

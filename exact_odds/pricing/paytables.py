"""Applies the option `pays`, which gives a bet one of its named paytables, or any payouts."""

import re
from collections.abc import Mapping, Sequence

from exact_odds.bets.bet import Bet, Paytable, with_paytable
from exact_odds.errors import InputError, about, warn
from exact_odds.options import Options, split_values
from exact_odds.options.shared import PayoutOptions
from exact_odds.pricing.keyed import UNKEYED, by_key, some_keys
from exact_odds.reading.bets import key_in, lines_paying
from exact_odds.wording import Phrase, listed, quoted


def repriced(
    bets: Mapping[str, Bet], options: Options, beside: Mapping[str, Bet] = {}
) -> dict[str, Bet]:
    """Give the bets the payouts that the options choose. Those may also be for a bet `beside`."""
    if not (entries := options.seen_as(PayoutOptions).pays):
        return dict(bets)
    in_play, priced = {**beside, **bets}, dict[str, Bet]()
    with about("pays"):
        chosen = _by_key(entries, in_play)
        for key, bet in bets.items():
            for new_key, new in _versions(key, bet, chosen.get(key)).items():
                if new_key != key and new_key in bets:
                    raise InputError(f"two bets would have the key {quoted(new_key)}. Rename one.")
                priced[new_key] = new
    if {*chosen.values()} == {"all"} and not any(in_play[key].paytables for key in chosen):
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
    """Return the text of each bet's choice. One with no key must be for just one bet, or "all"."""
    chosen = by_key(entries, bets, _read_choice)
    if (text := chosen.pop(UNKEYED, None)) is None:
        return chosen
    if len(bets) > 1 and text != "all":
        fitting = (key for key, bet in bets.items() if _fits(bet, text))
        example = quoted(f"{next(fitting, 'KEY')}: {text}")
        raise InputError(
            f"{quoted(text)} could be for {some_keys(bets)}. Put the bet first, as in {example}."
        )
    if len(bets) == 1 and chosen:
        raise InputError(f"it is given twice for {min(chosen)}. Keep one.")
    return dict.fromkeys(bets, text) | chosen


def _fits(bet: Bet, text: str) -> bool:
    try:
        return bool(_versions(bet.name, bet, text))
    except InputError:
        return False


def _read_choice(text: str) -> str:
    if re.match(r"[^:]*[a-zA-Z][^:]*:", text) and not re.match(r"[^:]* (to|for) |push|lose", text):
        raise InputError(f"{quoted(text)} is not a paytable. Give its name, or its payouts.")
    return "all" if key_in(text) == "all" else text.strip()


def _versions(key: str, bet: Bet, text: str | None) -> dict[str, Bet]:
    """Return the bet at each paytable that `text` chooses, by key."""
    named = {key_in(paytable.name): paytable for paytable in bet.paytables}
    # A report heads the default's column "Usual".
    if text is None or (key_in(text) == "usual" and "usual" not in named):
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
    if ";" not in text and (words := re.findall(r"(?i) (?:to|for|:) |\blose [\d.]+[%/]", text)):
        if words[1:] or len(payouts) > 3 or re.search(".lose ", text):
            raise InputError(f"{quoted(text)} is not clear. Put semicolons between the payouts.")
        payouts = [text]
    if len(payouts) == 1 < len(bet.lines) and "," in text:
        raise InputError(f"{quoted(text)} reads as one number. Put spaces between the payouts.")
    return {key: with_paytable(bet, Paytable("; ".join(payouts), lines_paying(bet, payouts)))}

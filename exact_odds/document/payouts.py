"""What a bet pays and costs, in the words of a table layout."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import compress

from exact_odds.bets.bet import LOSE, Bet, Line, Multiple, has_envy, has_jackpot, takes_commission
from exact_odds.bets.settlement import Terms
from exact_odds.document.assumed import meter_text
from exact_odds.document.figures import (
    Numeral,
    Style,
    amount_text,
    in_full,
    payout_text,
    percent_in_full,
)
from exact_odds.pricing.odds import BetOdds, LineOdds
from exact_odds.wording import listed


def _fixed(line: Line, terms: Terms) -> Fraction:
    """What the line pays to 1 with no jackpot, envy or multiplier."""
    has_amounts = line.jackpot or line.envy
    return terms.pays(line._replace(jackpot=Fraction(0), envy=Fraction(0)) if has_amounts else line)


def _posted(line: Line, terms: Terms) -> str:
    fixed = _fixed(line, terms)
    text = payout_text(fixed, line.for_one)
    if not line.jackpot:
        return text
    besides = "" if fixed == LOSE else f" + {text if fixed else 'the stake'}"
    return f"{percent_in_full(line.jackpot)} of the jackpot{besides}"


def line_payouts(bet: Bet, odds: BetOdds, terms: Terms, style: Style) -> list[Numeral]:
    """Word each line's payout, ending with the losing remainder's."""

    def payout(line: Line, priced: LineOdds) -> Numeral:
        text = _posted(line, terms)
        if line.multiplied_by:
            text += ", multiplied"
            text += f": {style.text(priced.pays)} on average" if priced.probability else ""
        return Numeral(f"{text}; envy {amount_text(line.envy)}" if line.envy else text)

    return [*map(payout, bet.lines, odds.lines), payout_text(LOSE)]


def pays_summary(bet: Bet, odds: BetOdds, terms: Terms, *, as_typed: bool = True) -> Numeral:
    """Sum up what the bet pays in a few words. With `as_typed`, a "for 1" payout is repeated."""
    can_win = [
        pays > 0 and bool(weight or not odds.hit_frequency)
        for pays, weight in zip(odds.payouts, odds.weights, strict=True)
    ]
    winning = [
        (line if as_typed else line._replace(for_one=False), pays)
        for line, pays in compress(zip(bet.lines, odds.payouts, strict=False), can_win)
    ]
    if not winning:
        return Numeral("nothing")
    lines = [line for line, _ in winning]
    if any(line.jackpot for line in lines):
        top, _ = max(winning, key=lambda pair: pair[1])
        text = f"up to {_posted(top, terms)}" if lines[1:] else _posted(top, terms)
    else:
        text = _fixed_summary(lines, terms)
    if any(line.multiplied_by for line in lines):
        text += ", multiplied"
    return Numeral(f"{text}, with envy" if has_envy(bet) else text)


def _fixed_summary(lines: Sequence[Line], terms: Terms) -> str:
    wins = sorted({pays for line in lines if (pays := _fixed(line, terms)) > 0})
    shown = wins[-1:] if len(wins) > 2 else wins
    text = f"{' or '.join(map(in_full, shown))} to 1" if wins else "nothing"
    if any(line.for_one and _fixed(line, terms) in shown for line in lines):
        text += f" ({' or '.join(in_full(pays + 1) for pays in shown)} for 1)"
    return f"up to {text}" if len(wins) > 2 else text


def _weighted(table: Sequence[tuple[Multiple, int]]) -> str:
    """List the choices in words, with their weights as the bet's file gives them."""
    choices = listed([in_full(Fraction(each)) for each, _ in table], "or")
    weights = [f"{weight:,}" for _, weight in table]
    if len(set(weights)) == 1:
        return f"{choices} (equally likely)" if table[1:] else choices
    return f"{choices} (weighted {' : '.join(weights)})"


def _multiplier_note(bet: Bet) -> str:
    assert bet.multipliers
    names_by_cards: dict[str, list[str]] = {}
    for line in bet.lines:
        if line.multiplied_by:
            names_by_cards.setdefault(line.multiplied_by.text, []).append(line.name)
    counted = "; ".join(f"{cards} for {listed(names)}" for cards, names in names_by_cards.items())
    note = (
        f"Before the deal, {_weighted(bet.multipliers.cards)} of the 52 cards are struck at random,"
        f" each with its own multiplier of {_weighted(bet.multipliers.times)}. A win is multiplied"
        f" once for each struck card, repeats included, among these: {counted}."
    )
    if takes_commission(bet):
        note += " Commission is reckoned on the win before it is multiplied."
    return note


def payout_notes(bet: Bet, terms: Terms) -> list[str]:
    """Write a paragraph each on the bet's fee, multipliers, jackpot and envy, where it has them."""
    notes = []
    stake = amount_text(terms.stake or Fraction(1))
    if bet.fee:
        notes.append(
            f"A fee of {percent_in_full(bet.fee)} of the stake is paid on every bet and never"
            " returned. Payouts are before the fee; contributions and the house edge are after"
            " it, per unit staked. The RTP is per unit paid, fee included."
        )
    if bet.multipliers:
        notes.append(_multiplier_note(bet))
    if has_jackpot(bet):
        notes.append(
            f"The jackpot stands at {meter_text(terms)} and is won on a"
            f" stake of {stake}. A line that pays only a share of it does not return the stake."
        )
    if has_envy(bet):
        notes.append(
            "Envy is an amount paid to each other bettor on the bet. "
            + (
                f"With {terms.seats:,} seats, the figures add what a stake of {stake} gets from"
                f" the other {terms.seats - 1:,}."
                if terms.seats > 1
                else "With one seat, the figures include none."
            )
        )
    return notes

"""The assumptions, as every result states them and as a command line would give them."""

import os
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from exact_odds.bets.settlement import Terms
from exact_odds.document import Block, Document, Fact, data_of
from exact_odds.document.definitions import bet_data, game_data, tableau_data
from exact_odds.document.figures import Figure, Share, amount_text, in_full, percent_in_full, share
from exact_odds.game.cards import Card
from exact_odds.game.game import HANDS, Game
from exact_odds.game.tableau import Tableau
from exact_odds.options import Options
from exact_odds.options.shared import PayoutOptions
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.pricing.paytables import base_key
from exact_odds.wording import listed

AFRESH = Fact("dealing", "Dealing", "afresh", "each coup afresh from this shoe")


def document_on(
    assumptions: Assumptions,
    data: dict[str, Any],
    blocks: Iterable[Block],
    records: Iterable[dict[str, Figure]],
    *,
    leave_out: Sequence[str] = (),
    more: Sequence[Fact] = (),
) -> Document:
    """Make a document that states its assumptions, less those in `leave_out` and with `more`."""
    stated = [fact for fact in assumed_facts(assumptions) if fact.key not in leave_out]
    recorded = assumed_data(assumptions) | dict.fromkeys(leave_out) | data_of(more)
    return Document({"assumptions": recorded, **data}, [*stated, *more], blocks, records)


def amount_fact(key: str, label: str, amount: Fraction | None) -> Fact:
    return Fact(key, label, amount, None if amount is None else amount_text(amount))


def rate_fact(key: str, label: str, rate: Fraction | None) -> Fact:
    return Fact(key, label, share(rate), None if rate is None else percent_in_full(rate))


def tags_fact(tags: Mapping[str, int]) -> Fact:
    return Fact("tags", "Tags", tags, labelled_text(tags))


def removed_counts(assumptions: Assumptions) -> dict[str, int]:
    return {str(card): count for card, count in assumptions.removed.items()}


def cards_text(cards: Iterable[Card]) -> str:
    return " ".join(map(str, cards))


def labelled_text(numbers: Mapping[str, int]) -> str:
    return " ".join(f"{label}={number}" for label, number in numbers.items())


def tags_as_typed(tags: Mapping[str, int]) -> str:
    return labelled_text({card: tag for card, tag in tags.items() if tag})


def rules_fact(game: Game, tableau: Tableau) -> Fact:
    if game.draws:
        return Fact("tableau", "Tableau", tableau.name)
    return Fact("game", "Game", game.name)


def rules_data(game: Game, tableau: Tableau) -> dict[str, Any]:
    if game.draws:
        return {"tableau": tableau_data(tableau)}
    return {"game": game_data(game), "tableau": None}


def meter_text(terms: Terms) -> str:
    meter = terms.jackpot or Fraction(0)
    if terms.meter_seed is None or terms.contribution is None:
        return amount_text(meter)
    return (
        f"{amount_text(round(meter, 2))} on average, from a seed of {amount_text(terms.meter_seed)}"
        f" and {percent_in_full(terms.contribution)} of each stake"
    )


def assumed_facts(assumptions: Assumptions) -> list[Fact]:
    shoe, terms, bets = assumptions.full_shoe, assumptions.terms, assumptions.bets.values()
    facts = [Fact("shoe", "Shoe", str(shoe))]
    if not shoe.decks and not shoe.infinite:
        facts = [Fact("shoe", "Shoe", f"{shoe}: {labelled_text(shoe.composition)}")]
    if assumptions.removed:
        removed = labelled_text(removed_counts(assumptions))
        facts.append(Fact("removed", "Removed", f"{removed}, leaving {assumptions.shoe}"))
    facts.append(rules_fact(assumptions.game, assumptions.tableau))
    paytables = [
        f"{bet.paytable.replace(';', ',')} for {key}"
        for key, bet in assumptions.bets.items()
        if bet.paytable and key == base_key(key, bet)  # a key such as lucky-6-b already says it
    ]
    if paytables:
        facts.append(Fact("paytables", "Paytable", listed(paytables)))
    if any(bet.follows_tie_pays for bet in bets):
        facts.append(Fact("tie_pays", "Tie pays", f"{in_full(terms.tie_pays)} to 1"))
    if any(bet.takes_commission for bet in bets) and (terms.commission or assumptions.game.draws):
        facts.append(Fact("commission", "Commission", percent_in_full(terms.commission)))
    if terms.jackpot is not None and any(bet.has_jackpot for bet in bets):
        facts.append(Fact("jackpot", "Jackpot", meter_text(terms)))
    if any(bet.has_envy for bet in bets):
        facts.append(Fact("seats", "Seats", str(terms.seats)))
    way = "to the nearest" if terms.rounding == "nearest" else f"{terms.rounding} to a"
    rounding = f"; wins are rounded {way} multiple of {in_full(terms.chip)}" if terms.chip else ""
    if terms.stake or (any(bet.pays_amounts for bet in bets) and not assumptions.wagers):
        facts.append(Fact("stake", "Stake", in_full(terms.stake or Fraction(1)) + rounding))
    if wagers := [f"{amount_text(amount)} on {key}" for key, amount in assumptions.wagers.items()]:
        facts.append(Fact("wagers", "Wagers", listed(wagers) + rounding))
    if terms.max_win:
        facts.append(amount_fact("max_win", "Largest win", terms.max_win))
    if assumptions.given:
        facts.append(Fact("given", "Given", assumptions.given.text))
    for hand, cards in zip(HANDS, assumptions.start, strict=True):
        if cards:
            facts.append(Fact(f"{hand}_starts", f"{hand.title()} starts", cards_text(cards)))
    return facts


def assumed_data(assumptions: Assumptions) -> dict[str, Any]:
    shoe, terms = assumptions.shoe, assumptions.terms
    data = {
        "shoe": {
            "decks": "inf" if shoe.infinite else assumptions.full_shoe.decks,
            "removed": removed_counts(assumptions),
            "cards": shoe.size,
            "counts": None if shoe.infinite else shoe.composition,
        },
        **rules_data(assumptions.game, assumptions.tableau),
        "given": assumptions.given.text if assumptions.given else None,
        "player": [str(card) for card in assumptions.start.player],
        "banker": [str(card) for card in assumptions.start.banker],
    }
    if not assumptions.bets:
        return data
    return data | {
        "tie_pays": terms.tie_pays,
        "commission": Share(terms.commission),
        "stake": terms.stake,
        "chip": terms.chip,
        "rounding": terms.rounding if terms.chip else None,
        "jackpot": terms.jackpot,
        "meter_seed": terms.meter_seed,
        "contribution": share(terms.contribution),
        "seats": terms.seats,
        "max_win": terms.max_win,
        **({"wagers": assumptions.wagers} if assumptions.wagers else {}),
        "bets": {key: bet_data(bet) for key, bet in assumptions.bets.items()},
    }


def as_typed(assumptions: Assumptions, options: Options) -> dict[str, Any]:
    """The options by keyword, as text for a command line. A shoe file's counts are written out."""
    shoe = assumptions.full_shoe
    decks = "inf" if shoe.infinite else shoe.decks
    typed: dict[str, Any] = {"decks": decks} if decks else {"shoe": labelled_text(shoe.composition)}
    given = {
        **options.as_given,
        "pays": options.seen_as(PayoutOptions).pays,
        "remove": labelled_text(removed_counts(assumptions)) or None,
        "player": cards_text(assumptions.start.player) or None,
        "banker": cards_text(assumptions.start.banker) or None,
    }
    for name in sorted(given.keys() - {"decks", "shoe", "sheet"}):
        values = given[name]
        if isinstance(values, Mapping):
            is_a_file = name != "bets" or isinstance(values.get("line"), list | tuple)
            values = [values] if is_a_file else [f"{k}={_argument(v)}" for k, v in values.items()]
        elif isinstance(values, str | Tableau) or not isinstance(values, Iterable):
            values = [values]
        typed[name] = [_argument(value) for value in values if value is not None]
    return typed


def _argument(value: object) -> str:
    if isinstance(value, Mapping):  # shaped like a file, which the reader must supply
        return str(value.get("name", "FILE"))
    if isinstance(value, Fraction):  # with its slash, a fraction reads as a share
        return f"{value.numerator}/{value.denominator}"
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    return str(getattr(value, "name", value))

"""Effects of removal, and count tags."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, Unpack

from exact_odds.bets.bet import detail_needed
from exact_odds.bets.traversal import detail_read
from exact_odds.document.assumed import tags_as_typed
from exact_odds.document.typed import as_typed
from exact_odds.engine.joint import Coups
from exact_odds.errors import InputError
from exact_odds.game.cards import DECK, Card, Detail, finest
from exact_odds.game.shoe import DRAW_SIZE, places_of
from exact_odds.options import BETS, COUP, GAME, MONEY, TAGS
from exact_odds.pricing.assumptions import Assumptions, Options, assume, options_without_effect
from exact_odds.pricing.chosen_bets import keyed
from exact_odds.pricing.line_weights import hits_without_each_card
from exact_odds.pricing.odds import bet_odds
from exact_odds.questions import Question, load_question
from exact_odds.questions.removal.result import BetRemoval, Removal
from exact_odds.questions.removal.tags import LEVELS, TagSet, best_tags, correlation
from exact_odds.reading.labelled import Labelled
from exact_odds.reading.shoes import ShoeSource
from exact_odds.reading.tags import Tags, read_tags, tags_from

TOPIC = "See what skill is worth"


def removal(
    shoe: ShoeSource | None = None, *, tags: Labelled | None = None, **options: Unpack[Options]
) -> Removal:
    """Each bet's effects of removal, tags that follow them, and how well `tags` do.

    >>> f"{float(removal(bets='dragon-7').bets['dragon-7'].effects['8']):.2%}"
    '0.54%'
    """
    assumptions = assume(shoe, options)
    if not can_lose_a_card(assumptions):
        raise InputError(
            f"effects of removal need a finite shoe of over {DRAW_SIZE} cards. Use one."
        )
    given = None if tags is None else read_tags(tags, assumptions.shoe)
    bets = {key: bet_removal(key, assumptions, given) for key in assumptions.bets}
    commands = {
        key: simulate_command(key, assumptions, options, each.usual_tags)
        for key, each in bets.items()
    }
    return Removal(assumptions, bets, commands)


def simulate_command(
    key: str, assumptions: Assumptions, options: Mapping[str, Any], tags: TagSet | None, **more: int
) -> str | None:
    """The command that deals this bet for these tags, or for perfect play; None if none can."""
    if assumptions.coups != Coups(assumptions.tableau) or assumptions.bets[key].multipliers:
        return None
    typed = as_typed(assumptions, options)
    typed["bets"] = next(
        (bet for bet in typed.get("bets", ()) if keyed(bet, assumptions.game)[0] == key), key
    )
    typed["tags"] = tags and tags_as_typed(tags.tags)
    for idle in options_without_effect(typed, [assumptions.bets[key]]):
        del typed[idle]
    return load_question("simulate").command_line({k: v for k, v in typed.items() if v} | more)


def can_lose_a_card(assumptions: Assumptions) -> bool:
    return (assumptions.shoe.size or 0) > DRAW_SIZE


def detail_for(key: str, assumptions: Assumptions) -> Detail:
    """What the bet, and the conditions on the coup, read of the cards."""
    return finest([detail_needed(assumptions.bets[key]), detail_read(assumptions.coups.condition)])


def _labels(key: str, assumptions: Assumptions) -> dict[str, Card]:
    read = detail_for(key, assumptions)
    return Detail(read.ranks or (read.suits and assumptions.shoe.detail.ranks), read.suits).labels()


def effects_of(key: str, assumptions: Assumptions, edge: Fraction) -> dict[str, Fraction | None]:
    """By label, given the bet's edge with every card in."""
    shoe, bet, labels = assumptions.shoe, assumptions.bets[key], _labels(key, assumptions)
    held = {
        label: place
        for label, card in labels.items()
        for place in places_of(card)
        if shoe.counts[place]
    }
    found = hits_without_each_card(key, assumptions, list(held.values()))
    effects: dict[str, Fraction | None] = dict.fromkeys(labels)
    for label, hits in zip(held, found, strict=True):
        payoff = assumptions.terms.payoff(bet, hits)
        effects[label] = payoff.mean + edge if payoff.total else None
    return effects


def bet_removal(key: str, assumptions: Assumptions, given: Tags | None) -> BetRemoval:
    edge = bet_odds(key, assumptions).house_edge
    effects, labels = effects_of(key, assumptions, edge), _labels(key, assumptions)
    known = {labels[label]: effect for label, effect in effects.items() if effect is not None}
    by_place = {at: e for at, held in enumerate(DECK) for c, e in known.items() if c.covers(held)}

    def rated(tags: Tags) -> TagSet:
        weights, table = (
            [part[at] for at in by_place] for part in (assumptions.shoe.counts, tags.table)
        )
        fit = correlation(weights, list(by_place.values()), table) if by_place else None
        return TagSet(max(map(abs, tags.table)), tags.labelled, sum(tags.table) == 0, fit)

    found = (best_tags(known, level) for level in LEVELS)
    suggested = {tags.table: rated(tags) for tags in map(tags_from, filter(None, found))}
    return BetRemoval(-edge, effects, (*suggested.values(),), rated(given) if given else None)


QUESTION = Question(
    "removal",
    removal,
    [TAGS, *GAME, *BETS, *MONEY, *COUP],
    help="What removing one card does to each bet, the tags that follow, and how yours compare.",
    examples=[
        "--bet dragon-7",
    ],
)

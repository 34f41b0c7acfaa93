"""Chemin de fer, solved.

Both sides choose whether to draw, so it is a zero-sum game.
"""

from fractions import Fraction

from exact_odds.options import CARDS, Option, one_of
from exact_odds.pricing.assumptions import GameOptions, Removed, assume
from exact_odds.questions import Question
from exact_odds.questions.chemin.model import RULES, SIGHTS, Model, Situation
from exact_odds.questions.chemin.result import Chemin, Decision, Proof
from exact_odds.questions.chemin.simplex import equilibrium
from exact_odds.reading.numbers import Number, text_of
from exact_odds.reading.shoes import ShoeSource

TOPIC = "See what skill is worth"

_RULES = Option(
    "rules",
    "Rules",
    "parlor|modern",
    "Banker chooses always (the default), or in two cases.",
    lambda word: one_of(RULES)(text_of(word).replace("parlour", "parlor")),
    confused_with=("--tableau", "--commission", "--bet"),
    hint="The game is solved at even money, and --rules says who may choose.",
)
_SEES = Option(
    "sees", "Sees", "WHAT", "totals (the default), banker-cards or both-cards.", one_of(SIGHTS)
)


def chemin(
    shoe: ShoeSource | None = None,
    *,
    rules: str | None = None,
    sees: str | None = None,
    decks: Number | None = None,
    sheet: str | None = None,
    remove: Removed | None = None,
) -> Chemin:
    """The game's value and an optimal strategy for each side, with the proof that they are.

    `rules` is "parlor" or "modern"; `sees` is "totals", "banker-cards" or "both-cards".

    >>> chemin(decks="inf").value
    Fraction(-679568, 53094899)
    """
    played = _RULES.optional(rules) or RULES[0]
    sight = _SEES.optional(sees) or SIGHTS[0]
    assumptions = assume(shoe, {"decks": decks, "sheet": sheet, "remove": remove}, GameOptions)
    model = Model(assumptions.shoe, assumptions.tableau, played, sight)
    player, banker = equilibrium(model.game)
    proof = Proof(model.game.against_best_banker(player), model.game.against_best_player(banker))
    if proof.lower != proof.upper:
        raise ArithmeticError("the strategies found are not optimal")

    def decisions(
        usual: dict[Situation, bool], chosen: dict[Situation, Fraction]
    ) -> tuple[Decision, ...]:
        return tuple(
            Decision(*at, chosen.get(at, Fraction(draws)), draws) for at, draws in usual.items()
        )

    strategies = decisions(model.player_usually, player), decisions(model.banker_usually, banker)
    return Chemin(assumptions, played, sight, proof.lower, *strategies, proof)


QUESTION = Question(
    "chemin",
    chemin,
    [_RULES, _SEES, *CARDS],
    help="It gives the game's value, both sides' best strategies, and the proof.",
    examples=[
        "--decks inf",
        "--decks 6 --sees both-cards",
    ],
)

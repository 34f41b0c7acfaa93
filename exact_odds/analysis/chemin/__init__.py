"""Chemin de fer, in which both sides choose whether to draw, solved as a zero-sum game."""

from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction

from exact_odds.analysis.chemin.model import RULES, SIGHTS, Model, Situation
from exact_odds.analysis.chemin.simplex import equilibrium
from exact_odds.assumptions import Assumptions, GameOptions, Removed, assume, read_option
from exact_odds.errors import InputError, quoted, suggestion
from exact_odds.inputs.numbers import text_of
from exact_odds.inputs.shoes import ShoeSource
from exact_odds.result import Result


@dataclass(frozen=True)
class Decision:
    """The chance of drawing. `against` is Player's third value, if Banker faces one."""

    total: int
    cards: tuple[int, int] | None
    against: int | None
    draws: Fraction
    punto_banco: bool  # whether the standard tableau draws here


@dataclass(frozen=True)
class Proof:
    """Player's expectation when each side's strategy meets the other's best reply."""

    lower: Fraction
    upper: Fraction


@dataclass(frozen=True)
class Chemin(Result):
    """`value` is Player's expectation, at even money."""

    assumptions: Assumptions
    rules: str
    sees: str
    value: Fraction
    player: tuple[Decision, ...]
    banker: tuple[Decision, ...]
    proof: Proof


def chemin(
    shoe: ShoeSource | None = None,
    *,
    rules: str | None = None,
    sees: str | None = None,
    sheet: str | None = None,
    remove: Removed | None = None,
) -> Chemin:
    """The game's value and an optimal strategy for each side, with the proof that they are.

    `rules` is "parlor" or "modern"; `sees` is "totals", "banker-cards" or "both-cards".

    >>> chemin(Shoe.from_decks("inf")).value
    Fraction(-679568, 53094899)
    """
    played = read_option("rules", rules, lambda text: _one_of(text, RULES)) or RULES[0]
    sight = read_option("sees", sees, lambda text: _one_of(text, SIGHTS)) or SIGHTS[0]
    assumptions = assume(shoe, {"sheet": sheet, "remove": remove}, GameOptions)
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


def _one_of(value: object, choices: Collection[str]) -> str:
    word = text_of(value).replace("_", "-").replace(" ", "-").replace("parlour", "parlor")
    if word not in choices:
        raise InputError(f"there is no {quoted(value)}. {suggestion(word, choices)}")
    return word

"""Writes results/counts.md again, which takes some minutes: python results/counts.py"""

from collections.abc import Iterator
from pathlib import Path

from exact_odds import bet_names, load_bet, removal, simulate
from exact_odds.document.as_markdown import table_head
from exact_odds.document.assumed import labelled_text
from exact_odds.game.cards import BY_VALUE
from exact_odds.questions import load_question

SHOES, SEED = 50_000, 1
INTRODUCTION = f"""# The catalog's bets on values, by what a counter gets

These figures are simulated: {SHOES:,} shoes of eight decks from seed {SEED}, with the cut card 14
cards from the end. Each has its standard error. The tags are the best up to level 2 that `removal`
suggests, and the trigger is the whole count with the highest
[desirability index](../docs/counting.md#what-does-it-take). Since that is picked on the same shoes,
the index is a shade high.
"""
COLUMNS = ("Bet", "Index", "Units a shoe", "Coups bet on", "Tags", "Trigger", "Command")


def row(name: str) -> tuple[float, str] | None:
    """With its index; None if no trigger is seen to win."""
    tableau = load_bet(name).tableau
    usual = removal(bets=name, tableau=tableau).bets[name].usual_tags
    assert usual
    tags = labelled_text({card: tag for card, tag in usual.tags.items() if tag})
    found = simulate(bets=name, tableau=tableau, tags=tags, shoes=SHOES, seed=SEED).bets[name]
    if (trigger := found.best_trigger) is None:
        return None
    best = found.by_trigger[trigger]
    index, won = best.desirability_index, best.units_per_shoe
    assert index and index.estimate
    play = {"bets": name, "tableau": tableau, "tags": tags, "trigger": trigger}
    command = load_question("simulate").command_line(play | {"shoes": SHOES, "seed": SEED})
    return index.estimate, (
        f"| {name} | {index.estimate:.2f} ± {index.standard_error:.2f}"
        f" | {won.estimate:.4f} ± {won.standard_error:.4f} | {best.bet_frequency.estimate:.2%}"
        f" | `{tags}` | {trigger} | `{command}` |"
    )


def perfect_play(name: str) -> str:
    """A row for a bet of Dragon Tiger."""
    play = {"game": "dragon-tiger", "bets": name, "shoes": SHOES // 5, "seed": SEED}
    found = simulate(**play).bets[name]  # type: ignore[arg-type]
    index, won = found.desirability_index, found.units_per_shoe
    if not index or index.standard_error is None:
        return (
            f"| {name} | | | Under 100 shoes | `{load_question('simulate').command_line(play)}` |"
        )
    return (
        f"| {name} | {index.estimate:.2f} ± {index.standard_error:.2f}"
        f" | {won.estimate:.4f} ± {won.standard_error:.4f} | {found.bet_frequency.estimate:.2%}"
        f" | `{load_question('simulate').command_line(play)}` |"
    )


def names() -> list[str]:
    bets = {name: load_bet(name) for name in bet_names(all=True)}
    return [n for n, bet in bets.items() if bet.detail_needed == BY_VALUE and not bet.has_jackpot]


def page() -> Iterator[str]:
    rows = {name: row(name) for name in names()}
    yield INTRODUCTION
    yield table_head(COLUMNS, [False, True, True, True, False, True, False])
    yield from (line for _, line in sorted(filter(None, rows.values()), reverse=True))
    safe = ", ".join(name for name, found in rows.items() if not found)
    yield f"\nNo trigger that 100 of the shoes reach is seen to win on: {safe}.\n"
    yield "## Dragon Tiger\n\nPerfect play, which no count can beat. Tiger's are the same.\n"
    yield table_head([*COLUMNS[:4], "Command"], [False, True, True, True, False])
    yield from map(perfect_play, ("dragon-big", "dragon-small", "suited-tie", "tie"))
    yield ""


if __name__ == "__main__":
    Path(__file__).with_name("counts.md").write_bytes("\n".join(page()).encode())

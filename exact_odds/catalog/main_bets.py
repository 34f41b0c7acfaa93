"""The bets on a game's hands and on a tie, about which the game's file says all."""

from exact_odds.game.game import Game


def main_bet_text(outcome: str, game: Game, catalog_name: str | None) -> str:
    own = f'game = "{catalog_name}"\n' if catalog_name else ""
    if outcome == "tie":
        line = 'name = "Tie"\nwhen = "tie"\npays = "tie_pays"'
        return f'name = "Tie"\nrule = "The hands rank alike."\n{own}\n[[line]]\n{line}\n'
    hand, lost = outcome.title(), game.tie_loses
    on_a_tie = f'loses = "{lost.numerator}/{lost.denominator}"' if lost else 'pays = "push"'
    rule = f"{hand} ranks higher; a tie {f'loses {lost} of the stake' if lost else 'pushes'}."
    return (
        f'name = "{hand}"\nrule = "{rule}"\n{own}\n'
        f'[[line]]\nname = "{hand} wins"\nwhen = "{outcome}.wins"\npays = 1\ncommission = true\n\n'
        f'[[line]]\nname = "Tie"\nwhen = "tie"\n{on_a_tie}\n'
    )

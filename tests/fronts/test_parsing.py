"""How the command line takes its options."""


def test_an_option_may_stand_twice_only_with_the_same_value(run):
    line = "chance player.pair --value probability.exact --decks 1"
    assert run.out(f"{line} --decks 1") == "1/17"  # 3 of the other 51 cards
    assert "both '1' and '2'" in run.error(f"{line} --decks 1 --decks 2")

"""Everything typed or saved by a person, turned into the objects of `game` and `bets`."""

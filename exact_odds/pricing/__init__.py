"""From options to assumptions, and from ways to the odds of bets: what questions share."""

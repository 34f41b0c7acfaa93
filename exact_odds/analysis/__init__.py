"""From ways to answers: edges, statistics, effects of removal, counts and formulas."""

"""From ways to answers: edges, statistics, effects of removal, formulas and audits."""

"""Conditions, lines, payouts and settlement."""

"""The enumerator: a shoe, a tableau and an expression in, integer ways out."""

"""The enumerator: expressions, a shoe and a tableau in; integer ways out.

Start with `walk`, which is the whole method in its plainest form. `joint` is the way in for other
packages, and `plans` chooses among the faster and more general forms of the same count.
"""

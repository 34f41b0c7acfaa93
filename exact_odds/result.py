"""What every result of the library can do."""

from typing import Any


class Result:
    def to_dict(self) -> dict[str, Any]:
        """The result as plain data, equal to what its command prints with `--format json`."""
        # The one import that points upward: each JSON key is spelled once, in the views.
        from exact_odds.output.writers import as_dict

        return as_dict(self)

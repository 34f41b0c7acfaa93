"""What every result of the library can do."""

from typing import Any

from exact_odds.document.blocks import SCHEMA, Document
from exact_odds.document.figures import Style
from exact_odds.document.writers import written

_LINES_IN_A_REPR = 6


class Result:
    """A question's answer. A subclass holds the figures, and lays them out in `document`."""

    def __init_subclass__(cls) -> None:
        cls.__repr__ = Result.__repr__  # type: ignore[method-assign]  # or a dataclass writes its own

    def document(self, style: Style) -> Document:
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        """The result as plain data, equal to what its command prints with `--format json`."""
        from exact_odds.document.as_json import plain

        data = self.document(Style()).data
        return {"schema": SCHEMA} | {key: plain(value) for key, value in data.items()}

    def __repr__(self) -> str:
        opening = self.document(Style())._replace(assumptions=())
        lines = list(filter(None, "".join(written(opening, "text", Style())).splitlines()))
        more = ["..."] if lines[_LINES_IN_A_REPR:] else []
        return "\n  ".join([f"<{type(self).__name__}", *lines[:_LINES_IN_A_REPR], *more]) + ">"

    def _repr_markdown_(self) -> str:
        return "".join(written(self.document(Style()), "markdown", Style()))

    def _repr_html_(self) -> str:
        from markdown_it import MarkdownIt

        parser = MarkdownIt("commonmark", {"html": False}).enable("table")
        return str(parser.render(self._repr_markdown_()))

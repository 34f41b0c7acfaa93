"""Finds citation markers in Markdown, passing over those shown as examples in code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from exact_odds.errors import InputError

OPENING = re.compile(
    r"<!--\s*baccarat-odds(?![\w:.,-])((?:(?!<!--).)*?)-->", re.DOTALL | re.IGNORECASE
)
CLOSING = re.compile(r"<!--\s*/baccarat-odds\s*-->", re.IGNORECASE)

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|$)")
_QUOTES = re.compile(r"\ufeff?(?: {0,3}> ?)*")
_LIST_ITEM = re.compile(r"\s*(?:[-+*]|\d{1,9}[.)]) {1,4}(?=\S)")
_FENCE = re.compile(r"\s*(`{3,}(?!.*`)|~{3,})(.*)")
_INLINE = re.compile(r"\\.|`+|<!--\s*/?baccarat-odds(?![\w:.,-])", re.IGNORECASE)
_BLOCK_BREAK = re.compile(r"\n[ \t\r>]*(?:\n|```|~~~|[-+*#]+ |\||\d+[.)] |<!--)")


class Marker(NamedTuple):
    line: int
    command: str
    start: int  # of the text between the opening and the closing marker
    end: int
    indent: str  # what a new line needs to stay in the marker's list item or quote


class _Blocks:
    """Follows Markdown's block structure just far enough to know code when it sees it."""

    def __init__(self) -> None:
        self.fence = ""
        self.fence_quotes = 0
        self.items: list[int] = []  # the content columns of the open list items
        self.in_paragraph = False
        self.indent = ""

    def is_code(self, line: str) -> bool:
        quotes = (_QUOTES.match(line) or [""])[0]
        content = line[len(quotes) :].rstrip("\r\n").expandtabs(4)
        if self.fence and quotes.count(">") >= self.fence_quotes:
            closing = _FENCE.match(content)
            if closing and closing[1].startswith(self.fence) and not closing[2].strip():
                self.fence = ""
            return True
        self.fence = ""
        if not content.strip():
            self.in_paragraph = False
            return False
        depth = len(content) - len(content.lstrip())
        self.items = [column for column in self.items if column <= depth]
        if depth >= max(self.items, default=0) + 4 and not self.in_paragraph:
            return True
        if item := _LIST_ITEM.match(content):
            self.items.append(item.end())
            content = content[item.end() :]
        self.indent = quotes.lstrip("\ufeff") + " " * max(self.items, default=0)
        if opening := _FENCE.match(content):
            self.fence, self.fence_quotes = opening[1], quotes.count(">")
        self.in_paragraph = not (opening or content.lstrip().startswith("#"))
        return bool(opening)


def markers_in(text: str, name: str) -> Iterator[Marker]:
    blocks, position = _Blocks(), 0  # everything before `position` is dealt with
    for number, line in enumerate(_LINE.finditer(text), 1):
        if line.start() >= position and blocks.is_code(line[0]):
            continue
        while found := _INLINE.search(text, max(position, line.start()), line.end()):
            if found[0].startswith("<"):
                opening, closing = _pair_at(text, found.start(), f"{name}, line {number}")
                breaks = r"[\r\n][\s>]*" if ">" in blocks.indent else r"[\r\n]+"
                command = re.sub(breaks, " ", opening[1]).strip()
                yield Marker(number, command, opening.end(), closing.start(), blocks.indent)
                position = closing.end()
            else:
                position = _after_code_span(text, found)


def _after_code_span(text: str, found: re.Match[str]) -> int:
    if found[0].startswith("`"):
        block_end = _BLOCK_BREAK.search(text, found.end())
        same_run = re.compile(f"(?<!`){found[0]}(?!`)")
        if closing := same_run.search(
            text, found.end(), block_end.start() if block_end else len(text)
        ):
            return closing.end()
    return found.end()


def _pair_at(text: str, start: int, place: str) -> tuple[re.Match[str], re.Match[str]]:
    opening = OPENING.match(text, start)
    if not opening:
        raise InputError(f"{place}: this marker has no '<!-- baccarat-odds ... -->' to open it.")
    closing = CLOSING.search(text, opening.end())
    # With a second opening first, refreshing would delete the prose between the two.
    if not closing or OPENING.search(text, opening.end(), closing.start()):
        raise InputError(f"{place}: the marker is never closed. Add <!-- /baccarat-odds -->.")
    return opening, closing

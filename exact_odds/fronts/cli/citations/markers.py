"""Finds citation markers in Markdown, passing over those shown as examples in code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it import MarkdownIt, rules_block, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token
from mdit_py_plugins.footnote.index import footnote_def

from exact_odds.errors import InputError, LimitError

MAX_DEPTH = 100
OPENING = re.compile(r"<!--\s*baccarat-odds(?![\w:.,-])((?:(?!<!--|-->).)*+)-->", re.S | re.I)
CLOSING = re.compile(r"<!--\s*/baccarat-odds\s*-->", re.I)
_ESCAPE_CODE_OR_MARKER = re.compile(r"\\.|`|<!--[^\S\n]*/?baccarat-odds(?![\w:.,-])", re.I)


class Marker(NamedTuple):
    line: int
    command: str
    start: int  # of the text between the opening and the closing marker
    end: int
    indent: str  # what a new line needs to stay in the marker's list item or quote


class _NoTokens(list[Token]):
    def append(self, token: Token) -> None:
        """Keeps none: they are not needed, and can take 600 times the document's size."""


def _check_depth(state: StateBlock, *_: object) -> bool:
    if state.level > 2 * MAX_DEPTH:  # a list and its item are a level each
        raise LimitError(f"lists and quotes may nest up to {MAX_DEPTH} deep. Flatten them.")
    return False


def _note_prose(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Reads a heading or paragraph, and notes its offsets and indent."""
    before = state.src[state.eMarks[line - 1] + 1 if line else 0 : state.bMarks[line]]
    quotes = before.partition("[^")[0]  # a footnote's label is not part of its indent
    indent = re.sub(r"[^>\t]", " ", quotes) + " " * state.blkIndent
    # A paragraph may outrun its quote, up to a line that starts another block.
    state.lineMax, state.sCount[end] = len(state.bMarks) - 1, max(state.sCount[end], 0)
    rules = (rules_block.heading, rules_block.lheading, rules_block.paragraph)
    any(rule(state, line, end, silent) for rule in rules)
    state.env["prose"].append((state.bMarks[line], state.eMarks[state.line - 1], indent))
    return True


def _starts_row_or_comment(state: StateBlock, line: int, *_: object) -> bool:
    return state.src.startswith(("|", "<!--"), state.bMarks[line] + state.tShift[line])


# HTML is read as prose, since markers are HTML. Past `maxNesting`, text is silently dropped.
_PARSER = MarkdownIt("zero", {"maxNesting": 3 * MAX_DEPTH})
_PARSER.enable(["code", "fence", "blockquote", "hr", "list", "heading"])
_PARSER.block.ruler.before("code", "depth", _check_depth)
_PARSER.block.ruler.before("heading", "footnote", footnote_def, {"alt": ["paragraph"]})
_PARSER.block.ruler.before("heading", "prose", _note_prose)
_PARSER.block.ruler.push("row_or_comment", _starts_row_or_comment, {"alt": ["paragraph"]})
# A quote stops at its first line without ">": looking further ahead takes quadratic time.
_PARSER.block.ruler.push("unquoted", lambda *_: True, {"alt": ["blockquote"]})


def markers_in(text: str, name: str) -> Iterator[Marker]:
    # The parser knows one line end and no byte order mark. These changes move no offset.
    source = re.sub("^\ufeff", "\n", text.replace("\r\n", " \n").replace("\r", "\n"))
    prose: list[tuple[int, int, str]] = []
    try:
        _PARSER.block.parse(source, _PARSER, {"prose": prose}, _NoTokens())
    except LimitError as error:
        raise error.at(name) from None
    position, line, counted = 0, 1, int(text.startswith("\ufeff"))
    for start, end, indent in prose:
        spans = rules_inline.StateInline(source[start:end], _PARSER, {}, [])
        while found := _ESCAPE_CODE_OR_MARKER.search(source, max(position, start), end):
            position = found.end()
            if found[0] == "`":
                spans.pos = found.start() - start
                rules_inline.backtick(spans, silent=True)
                position = start + spans.pos
            elif found[0].startswith("<"):
                line, counted = line + source.count("\n", counted, position), position
                opening, closing = _pair_at(text, found.start(), f"{name}, line {line}")
                breaks = r"[\r\n][\s>]*" if ">" in indent else r"[\r\n]+"
                command = re.sub(breaks, " ", opening[1]).strip()
                yield Marker(line, command, opening.end(), closing.start(), indent)
                position = closing.end()


def _pair_at(text: str, start: int, place: str) -> tuple[re.Match[str], re.Match[str]]:
    opening = OPENING.match(text, start)
    if not opening:
        raise InputError(f"{place}: this marker has no '<!-- baccarat-odds ... -->' to open it.")
    closing = CLOSING.search(text, opening.end())
    # With a second opening first, refreshing would delete the prose between the two.
    if not closing or OPENING.search(text, opening.end(), closing.start()):
        raise InputError(f"{place}: the marker is never closed. Add <!-- /baccarat-odds -->.")
    return opening, closing

"""Divides a Markdown document into prose and indented code. Fenced code is left out."""

import re
from typing import NamedTuple

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token
from mdit_py_plugins.footnote.index import footnote_def

from exact_odds.errors import LimitError

MAX_DEPTH = 100

# What MkDocs indents its contents under: an admonition, a tab, or a definition in a list.
_CONTAINER = re.compile(r"(!!!|\?\?\?\+?|===[+!]*) *[\w\"]|: +\S")
_DIRECTIVE = re.compile(r"(`{3,}|~{3,}|:{3,}) *\{([\w:-]+)\}")
# MyST's directives that hold code, and the languages of Quarto's cells, which look the same.
_HOLDS_CODE = re.compile(
    r"code.*|sourcecode|literalinclude|eval-rst|doctest|test(code|output)|math|mermaid|graphviz"
    r"|dot|python|r|julia|ojs|sql|bash|sh|markdown|md",
    re.I,
)


class Passage(NamedTuple):
    start: int
    end: int
    indent: str  # what a new line needs to stay in the same list item or quote
    is_indented_code: bool = False
    fence: str = "`"  # the mark for a fence that would not close the directive around it


class _NoTokens(list[Token]):
    def append(self, token: Token) -> None:
        """Keeps none: they are not needed, and can take 600 times the document's size."""


def _text_of(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _note(state: StateBlock, first: int, end: int, *, is_indented_code: bool = False) -> None:
    """Add the passage of these lines."""
    before = state.src[state.eMarks[first - 1] + 1 if first else 0 : state.bMarks[first]]
    quotes = before.partition("[^")[0]  # a footnote's label is not part of its indent
    indent = re.sub(r"[^>\t]", " ", quotes) + " " * state.blkIndent
    start, stop, fence = state.bMarks[first], state.eMarks[end - 1], state.env["fence"]
    state.env["passages"].append(Passage(start, stop, indent, is_indented_code, fence))


def _read_inside(state: StateBlock, first: int, end: int, indent: int) -> None:
    """Read lines as a document of their own, which is indented so much more."""
    state.blkIndent, state.level = state.blkIndent + indent, state.level + 2
    state.line = first
    state.md.block.tokenize(state, first, end)
    state.blkIndent, state.level = state.blkIndent - indent, state.level - 2


def _check_depth(state: StateBlock, *_: object) -> bool:
    if state.level > 2 * MAX_DEPTH:  # a list and its item are a level each
        raise LimitError(f"lists and quotes may nest up to {MAX_DEPTH} deep. Flatten them.")
    return False


def _indented_code(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    if is_code := rules_block.code(state, line, end, silent):
        _note(state, line, state.line, is_indented_code=True)
    return is_code


def _container(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    opens = bool(_CONTAINER.match(_text_of(state, line)))
    if opens and not silent:
        _note(state, line, line + 1)
        _read_inside(state, line + 1, end, indent=4)
    return opens


def _directive(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    if not (opening := _DIRECTIVE.match(_text_of(state, line))) or silent:
        return bool(opening)
    fence, name = opening.groups()
    closing = re.compile(rf"{fence}+\s*")
    closings = (at for at in range(line + 1, end) if closing.fullmatch(_text_of(state, at)))
    last = next(closings, end)
    if not _HOLDS_CODE.fullmatch(name):
        outer = state.env["fence"]
        state.env["fence"] = {"`": "~", "~": "`"}.get(fence[0], outer)
        _note(state, line, line + 1)
        _read_inside(state, line + 1, last, indent=0)
        state.env["fence"] = outer
    state.line = max(state.line, min(last + 1, end))
    return True


def _prose(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    # A paragraph may outrun its quote, up to a line that starts another block.
    state.lineMax, state.sCount[end] = len(state.bMarks) - 1, max(state.sCount[end], 0)
    rules = (rules_block.heading, rules_block.lheading, rules_block.paragraph)
    any(rule(state, line, end, silent) for rule in rules)
    _note(state, line, state.line)
    return True


def _starts_row_or_comment(state: StateBlock, line: int, *_: object) -> bool:
    return state.src.startswith(("|", "<!--"), state.bMarks[line] + state.tShift[line])


# HTML is read as prose, since markers are HTML. Past `maxNesting`, text is silently dropped.
PARSER = MarkdownIt("zero", {"maxNesting": 3 * MAX_DEPTH})
PARSER.enable(["code", "fence", "blockquote", "hr", "list", "heading"])
_RULES = PARSER.block.ruler
_RULES.before("code", "depth", _check_depth)
_RULES.at("code", _indented_code)
_RULES.before("fence", "directive", _directive, {"alt": ["paragraph"]})
_RULES.before("heading", "container", _container, {"alt": ["paragraph"]})
_RULES.before("heading", "footnote", footnote_def, {"alt": ["paragraph"]})
_RULES.before("heading", "prose", _prose)
_RULES.push("row_or_comment", _starts_row_or_comment, {"alt": ["paragraph"]})
# A quote stops at its first line without ">": looking further ahead takes quadratic time.
_RULES.push("unquoted", lambda *_: True, {"alt": ["blockquote"]})


def passages_of(source: str) -> list[Passage]:
    passages: list[Passage] = []
    PARSER.block.parse(source, PARSER, {"passages": passages, "fence": "`"}, _NoTokens())
    return passages

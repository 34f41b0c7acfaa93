"""Finds a document's citation markers, passing over those shown as examples in code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it import MarkdownIt, rules_block, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token
from mdit_py_plugins.footnote.index import footnote_def

from exact_odds.errors import InputError, LimitError, located
from exact_odds.reading.files import extension
from exact_odds.wording import nearest, quoted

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
OPENING = re.compile(r"<!--\s*baccarat-odds(?![\w:.,-])((?:(?!<!--|-->).)*+)-->", re.S | re.I)
CLOSING = re.compile(r"<!--\s*/baccarat-odds\s*-->", re.I)

_WITHOUT_SUCH_COMMENTS = (".tex", ".ltx", ".rst", ".adoc", ".asciidoc", ".typ")
_ALL_HTML = (".html", ".htm", ".xhtml", ".xml", ".svg")

_COMMENT = r"<![-\u2013\u2014]"  # an editor may have turned the hyphens into a dash
_ELEMENT = (
    r"</?(div|table|details|section|article|aside|figure|[uod]l|blockquote|center|main|header"
    r"|footer|nav|body)[\s>]"
)
_TAG = re.compile(r"\s*</?[a-z]", re.I)
_IN_HTML = re.compile(f"{_COMMENT}|{_ELEMENT}", re.I)
_IN_PROSE = re.compile(rf"\\.|`|{_IN_HTML.pattern}", re.I)
_COMMENT_PARTS = re.compile(
    rf"{_COMMENT}+[\s$]*(?P<slash>[/\\]?) *"
    r"(?P<name>[a-z]+[-_ .\u2013]*[a-z]*)(?P<rest>[^>]{,200})",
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
        """Drop the token, since together they can take 600 times the document's size."""


def _text_of(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _note(state: StateBlock, first: int, end: int, *, is_indented_code: bool = False) -> None:
    """Record these lines as a passage in which to look for markers."""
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


class Marker(NamedTuple):
    line: int
    command: str
    start: int  # of the text between the opening and the closing marker
    end: int
    passage: Passage


def markers_in(text: str, name: str) -> Iterator[Marker]:
    # The parser knows one line end and no byte order mark. These changes move no offset.
    source = re.sub("^\ufeff", "\n", text.replace("\r\n", " \n").replace("\r", "\n"))
    line, counted, after_last = 1, int(text.startswith("\ufeff")), 0
    for start, passage, is_live in _comments_in(source, name):
        if start < after_last or not _is_meant_as_marker(text, start):
            continue
        line, counted = line + source.count("\n", counted, start), start
        with located(f"{name}, line {line}"):
            _check_place(name, is_live)
            opening, closing = _pair_at(text, start)
        breaks = r"[\r\n][\s>]*" if ">" in passage.indent else r"[\r\n]+"
        command = re.sub(breaks, " ", opening[1]).strip()
        yield Marker(line, command, opening.end(), closing.start(), passage)
        after_last = closing.end()


def _comments_in(source: str, name: str) -> Iterator[tuple[int, Passage, bool]]:
    """Yield each comment outside code spans and fences: its start, its passage, and if it is live.

    One in an indented block is live only if that block is HTML, within an HTML element.
    """
    has_no_markdown = extension(name) in (*_ALL_HTML, *_WITHOUT_SUCH_COMMENTS)
    with located(name):
        passages = [Passage(0, len(source), "")] if has_no_markdown else passages_of(source)
    open_elements = 0
    for passage in passages:
        start = position = passage.start
        end = passage.end
        is_html = open_elements > 0 and bool(_TAG.match(source, start))
        is_live = is_html or not passage.is_indented_code
        spans = rules_inline.StateInline(source[start:end], PARSER, {}, [])
        notable = _IN_PROSE if is_live and not has_no_markdown else _IN_HTML
        while found := notable.search(source, position, end):
            position = found.end()
            if found[0] == "`":
                spans.pos = found.start() - start
                rules_inline.backtick(spans, silent=True)
                position = start + spans.pos
            elif found[0].startswith("<!"):
                yield found.start(), passage, is_live
            elif found[0].startswith("<") and is_live:
                open_elements = max(open_elements + (-1 if found[0][1] == "/" else 1), 0)


def _is_meant_as_marker(text: str, start: int) -> bool:
    """Whether a comment spells our name, or nearly, and is not just a sentence about it."""
    parts = _COMMENT_PARTS.match(text, start)
    if not parts or not nearest(parts["name"], ["baccarat-odds"], likeness=0.8):
        return False
    is_sentence = " " in parts["name"] or re.match(r"[:.,]|-\w", parts["rest"])
    return bool(parts["slash"] or re.search(r"--[a-z]|\w=", parts["rest"]) or not is_sentence)


def _check_place(name: str, is_live: bool) -> None:
    if extension(name) in _WITHOUT_SUCH_COMMENTS:
        raise InputError(
            f"a marker is an HTML comment, which a {extension(name)} file would print. List the"
            " figure in figures.toml, and include what 'cite figures.toml --output FILE' writes."
        )
    if not is_live:
        raise InputError(
            "this marker is in an indented block, which could be an example or a figure. Fence it"
            " with ``` if it is an example, or else move it out of the block."
        )


def _pair_at(text: str, start: int) -> tuple[re.Match[str], re.Match[str]]:
    if CLOSING.match(text, start):
        raise InputError("this marker has no '<!-- baccarat-odds ... -->' to open it.")
    if not (opening := OPENING.match(text, start)):
        raise InputError(
            f"{quoted(text[start : start + 40].splitlines()[0])} is nearly a marker. Write"
            " '<!-- baccarat-odds ... -->' and '<!-- /baccarat-odds -->', or reword the comment."
        )
    closing = CLOSING.search(text, opening.end())
    # With a second opening first, refreshing would delete the prose between the two.
    if not closing or OPENING.search(text, opening.end(), closing.start()):
        raise InputError("the marker is never closed. Add <!-- /baccarat-odds -->.")
    return opening, closing

"""results/ as plain pages, in which each figure links to the calculator."""

import html
import re
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlencode

from markdown_it import MarkdownIt

from exact_odds.questions import MAIN, QUESTION_NAMES, load_question

_TABLE_RULES = ("game", "decks", "tableau", "tie_pays", "commission", "jackpot")
_COMMAND = re.compile(r"<code>baccarat-odds ([^<]*)</code>")
_FIGURE = re.compile(r"(<td [^>]*>)([-\d][^<]*)(</td>)")
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>
body {{ max-width: 70rem; margin: auto; padding: 1rem; font: 1rem/1.45 system-ui, sans-serif }}
table {{ display: block; overflow-x: auto; border-collapse: collapse; margin: 1rem 0 }}
th, td {{ padding: 0.25rem 0.6rem; border-bottom: 1px solid #8886; text-align: left }}
h2 {{ font-size: 1.1rem }}
h2, p, pre {{ overflow-wrap: anywhere }}
pre {{ white-space: pre-wrap }}
</style>
<nav><a href="../index.html">The calculator</a> · <a href="index.html">All tables</a></nav>
<main>
{body}</main>
</html>
"""


def link_for(command: str, row: Sequence[str] = ()) -> str:
    """Link to the page's form for the same question. A `row` starts with its varied values."""
    words, varied = shlex.split(command), iter(row)
    question = load_question(words.pop(0) if words[0] in QUESTION_NAMES else MAIN)
    flags = {option.flag: option.keyword for option in question.options}
    values: dict[str, list[str]] = {}
    for word in (rest := iter(words)):
        if not word.startswith("--"):
            values.setdefault(question.options[0].keyword, []).append(word)
            continue
        value = next(rest)
        if word == "--vary":
            word, value = "--" + value.partition("=")[0], next(varied)
        if word in flags:  # the others say only how to show it
            values.setdefault(flags[word], []).append(value)
    state = {
        key if key in _TABLE_RULES else f"q.{key}": ";".join(each) for key, each in values.items()
    }
    return f"../index.html#{urlencode({'view': 'more', 'ask': question.name, **state})}"


def _linked(part: str) -> str:
    """Link each figure to its command, which is in its row, or else under its table."""
    commands = _COMMAND.findall(part)

    def linked_row(row: re.Match[str]) -> str:
        command = html.unescape((_COMMAND.findall(row[0]) or commands)[-1])
        cells = [html.unescape(cell) for cell in re.findall(r"<td[^>]*>(.*?)</td>", row[0])]
        target = html.escape(link_for(command, cells))
        return re.sub(_FIGURE, rf'\1<a href="{target}">\2</a>\3', row[0])

    return re.sub(r"(?s)<tr>\s*<td.*?</tr>", linked_row, part) if _FIGURE.search(part) else part


def write_results(source: Path, target: Path) -> None:
    target.mkdir()
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    for file in sorted(source.glob("*.*")):
        if file.suffix in (".json", ".html") or file.name == "proof.py":
            shutil.copyfile(file, target / file.name)
        elif file.suffix == ".md":
            text = re.sub(r"\[([^]]*)\]\(\.\./[^)]*\)", r"\1", file.read_text("utf-8"))
            parts = parser.render(text.replace(".md)", ".html)")).split("<hr />")
            body = "<hr>".join(map(_linked, parts))
            page = _PAGE.format(title=html.escape(text.partition("\n")[0].lstrip("# ")), body=body)
            name = "index" if file.stem == "README" else file.stem
            (target / f"{name}.html").write_text(page, "utf-8")

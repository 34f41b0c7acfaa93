"""results/ as plain pages, in which each figure links to the calculator."""

import html
import re
import shlex
import shutil
from pathlib import Path
from urllib.parse import urlencode

from markdown_it import MarkdownIt

from exact_odds.questions import MAIN, QUESTION_NAMES, load_question

_TABLE_RULES = ("game", "decks", "tableau", "tie_pays", "commission", "jackpot")
_COMMAND = re.compile(r"<code>baccarat-odds ([^<]*)</code>")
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


def link_for(command: str) -> str:
    """To the page's form for the same question."""
    words = shlex.split(command)
    question = load_question(words.pop(0) if words[0] in QUESTION_NAMES else MAIN)
    flags = {option.flag: option.keyword for option in question.options}
    values: dict[str, list[str]] = {}
    for word in (rest := iter(words)):
        if not word.startswith("--"):
            values.setdefault(question.options[0].keyword, []).append(word)
        elif (value := next(rest)) and word in flags:  # the others say only how to show it
            values.setdefault(flags[word], []).append(value)
    state = {
        key if key in _TABLE_RULES else f"q.{key}": ";".join(each) for key, each in values.items()
    }
    return f"../index.html#{urlencode({'view': 'more', 'ask': question.name, **state})}"


def _linked(body: str) -> str:
    """A figure's command is in its row, or else in the heading above."""
    link, parts = "", []
    for part in re.split(r"(?=<tr>|<h2>)", body):
        own = _COMMAND.search(part.partition("</tr>")[0])
        target = html.escape(link_for(html.unescape(own[1]))) if own else link
        if part.startswith("<h2>"):
            link = target if own else ""
        figure = r"(<td[^>]*>)([-\d][^<]*)(</td>)"
        parts.append(re.sub(figure, rf'\1<a href="{target}">\2</a>\3', part) if target else part)
    return "".join(parts)


def write_results(source: Path, target: Path) -> None:
    target.mkdir()
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    for file in sorted(source.glob("*.*")):
        if file.suffix in (".json", ".html"):
            shutil.copyfile(file, target / file.name)
        elif file.suffix == ".md":
            text = re.sub(r"\[([^]]*)\]\(\.\./[^)]*\)", r"\1", file.read_text("utf-8"))
            body = _linked(parser.render(text.replace(".md)", ".html)")))
            page = _PAGE.format(title=html.escape(text.partition("\n")[0].lstrip("# ")), body=body)
            name = "index" if file.stem == "README" else file.stem
            (target / f"{name}.html").write_text(page, "utf-8")

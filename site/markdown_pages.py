"""The manual and results/ as pages of the site. A figure in the results links to the calculator."""

import html
import os
import re
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlencode

from latex2mathml.converter import convert
from layout import POLICY, ROOT, SITE, contents_list, link_to, write_page
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

from exact_odds.fronts.screens.catalog import TABLE_RULES, form_values
from exact_odds.questions import MAIN, QUESTION_NAMES, load_question

_COMMAND = re.compile(r"<code>baccarat-odds ([^<]*)</code>")
_FIGURE = re.compile(r"(<td [^>]*>)([-\d][^<]*)(</td>)")
_MATH = re.compile(r'(?s)<pre><code class="language-math">(.*?)</code></pre>')
_SHOWN_AS_THEY_ARE = (".json", ".html", ".png")
_PARSER = MarkdownIt("commonmark").enable("table").use(anchors_plugin, max_level=3)
_SEARCH = """<h1>Search</h1>
<form role="search"><label class="field">In the bets, the results and the manual
<input id="search" name="q" type="search" autocomplete="off"></label></form>
<noscript><p class="notice">Searching needs JavaScript.</p></noscript>
<p id="found" class="hint" role="status"></p>
<ol id="hits" class="hits"></ol>"""


def link_for(command: str, row: Sequence[str] = ()) -> str:
    """Link to the page's form for the same question. A `row` starts with its varied values."""
    words, varied = shlex.split(command), iter(row)
    question = load_question(words.pop(0) if words[0] in QUESTION_NAMES else MAIN)
    for at in (at for at, word in enumerate(words) if word == "--vary"):
        words[at : at + 2] = "--" + words[at + 1].partition("=")[0], next(varied)
    state = {
        key if key in TABLE_RULES else f"q.{key}": value
        for key, value in form_values(question, words).items()
    }
    return f"../index.html#{urlencode({'view': 'more', 'ask': question.name, **state})}"


def _with_linked_figures(part: str) -> str:
    """Link each figure to its command, which is in its row, or else under its table."""
    commands = _COMMAND.findall(part)

    def linked_row(row: re.Match[str]) -> str:
        command = html.unescape((_COMMAND.findall(row[0]) or commands)[-1])
        cells = [html.unescape(cell) for cell in re.findall(r"<td[^>]*>(.*?)</td>", row[0])]
        target = html.escape(link_for(command, cells))
        return re.sub(_FIGURE, rf'\1<a href="{target}">\2</a>\3', row[0])

    return re.sub(r"(?s)<tr>\s*<td.*?</tr>", linked_row, part) if _FIGURE.search(part) else part


def _address_of(file: Path) -> str:
    """Where a file of the repository is on the site."""
    name = file.relative_to(ROOT).as_posix()
    if file.suffix == ".md":
        folder = "results" if name.startswith("results/") else "manual"
        return f"{folder}/{'index' if file.stem == 'README' else file.stem.lower()}.html"
    if name.startswith("results/"):
        return name
    name = name.replace("docs/", "manual/") if name.startswith("docs/") else f"source/{name}"
    # Some hosts leave out names that start with a dot, and a browser shows only the types it knows.
    return name.replace("/.", "/") + ".txt" * (file.suffix not in _SHOWN_AS_THEY_ARE)


def _copied(file: Path) -> str:
    address = _address_of(file)
    if file.suffix != ".md":
        (SITE / address).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, SITE / address)
    return address


def _with_links_on_the_site(body: str, source: Path) -> str:
    def file_at(target: str) -> Path:
        return Path(os.path.normpath(source.parent / target))

    def moved(link: re.Match[str]) -> str:
        return link[1] + link_to(_copied(file_at(link[2])), _address_of(source))

    def unlinked_if_a_folder(link: re.Match[str]) -> str:
        return link[2] if file_at(link[1]).is_dir() else link[0]

    body = re.sub(r'<a href="([^"#:]+)">(.*?)</a>', unlinked_if_a_folder, body)
    return re.sub(r'(<a href="|<img src=")(?!https?:)([^"#]+)', moved, body)


def _typeset(formula: re.Match[str]) -> str:
    mathml = convert(html.unescape(formula[1]).strip(), display="block")
    return f'<div class="scroll" tabindex="0" role="group" aria-label="Formula">{mathml}</div>'


def _title_of(source: Path) -> str:
    title = source.read_text("utf-8").partition("\n")[0].lstrip("# ").replace("`", "")
    return {"baccarat-odds": "Getting started", "Results": "All tables"}.get(title, title)


def _write(source: Path, others: list[Path], part_name: str) -> None:
    path = _address_of(source)
    body = _with_links_on_the_site(_PARSER.render(source.read_text("utf-8")), source)
    body = _MATH.sub(_typeset, body).replace("<pre>", '<pre tabindex="0">')
    # The pages' policy forbids inline styles.
    body = re.sub(r'style="text-align:(right|center)"', 'class="number"', body)
    body = body.replace(' style="text-align:left"', "").replace("<th></th>", "<td></td>")
    if path.startswith("results/"):
        body = "<hr>".join(map(_with_linked_figures, body.split("<hr />")))
    links = [(link_to(_address_of(page), path), html.escape(_title_of(page))) for page in others]
    write_page(path, _title_of(source), body, beside=contents_list(part_name, links))


def _in_the_order_of(index: Path, pages: list[Path]) -> list[Path]:
    text = index.read_text("utf-8")
    return [index, *sorted({*pages} - {index}, key=lambda page: text.rfind(f"{page.name})"))]


def write_manual_and_results() -> None:
    manual = [*(ROOT / "docs").glob("*.md"), ROOT / "CHANGELOG.md"]
    for part_name, pages in (
        ("The manual", _in_the_order_of(ROOT / "README.md", manual)),
        ("Results", _in_the_order_of(ROOT / "results/README.md", [*ROOT.glob("results/*.md")])),
    ):
        for page in pages:
            _write(page, pages, part_name)
    policy = f"{POLICY}; script-src 'self' 'wasm-unsafe-eval'"  # Pagefind is WebAssembly
    write_page("search.html", "Search", _SEARCH, policy=policy)

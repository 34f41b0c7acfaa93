"""What the plain pages of the site share: a header, a footer, and a citation for each table."""

import os
import posixpath
import re
from html import escape
from itertools import count
from pathlib import Path

from exact_odds.version import __version__

ROOT = Path(__file__).resolve().parent.parent
SITE = ROOT / "build" / "site"
SITE_URL = (url := os.environ.get("SITE_URL", "")) and url.rstrip("/") + "/"
POLICY = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'"
AUTHOR = "The baccarat-odds project"
TERMS = (
    "A coup is one round of play. The house edge is what the house expects to keep of each stake."
)
_PARTS = {
    "Calculator": "index.html",
    "Bets": "bets/index.html",
    "Results": "results/index.html",
    "Manual": "manual/index.html",
    "Search": "search.html",
}
_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta name="description" content="{description}">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{title} · Baccarat odds</title>
<link rel="icon" href="{top}icon.svg">
<link rel="stylesheet" href="{top}plain.css">
<script type="module" src="{top}plain.js"></script>
</head>
<body>
<header>
<p class="brand">Baccarat odds <span>exact, for any shoe</span></p>
{links}
</header>
<div class="sheet">
<main class="panel"{searched}>
{body}
</main>
{contents}
</div>
<footer>baccarat-odds {version}. {terms} <a href="{top}manual/citing.html">How to cite and check
these figures</a>. <a href="{top}licences.txt">Licences</a>.</footer>
</body>
</html>
"""
_CITATION = """<details class="cite" data-pagefind-ignore><summary>Cite this table</summary>
<pre class="command">{author}. “{title}”, table {number}. baccarat-odds {version}. {address}</pre>
<pre class="command">@misc{{{key},
  author = {{{{{author}}}}},
  title = {{{{{tex_title}, table {number}}}}},
  note = {{baccarat-odds {version}}},
  url = {{{address}}}
}}</pre></details>"""


def link_to(target: str, path: str) -> str:
    """The relative address of `target` from the page at `path`. Both start at the site's top."""
    return posixpath.relpath(target, posixpath.dirname(path) or ".")


def site_links(path: str) -> str:
    links = []
    for name, target in _PARTS.items():
        is_here = target.partition("/")[0] == path.partition("/")[0]
        look = ' class="here"' if is_here else ""
        links.append(f'<a href="{link_to(target, path)}"{look}>{name}</a>')
    return f'<nav class="site" aria-label="Site">{"".join(links)}</nav>'


def contents_list(label: str, links: list[tuple[str, str]]) -> str:
    """A list of links, each an address and its HTML, which stands beside the text."""
    items = "".join(f'<li><a href="{escape(href)}">{text}</a></li>' for href, text in links)
    return f'<nav aria-label="{label}"><p>{label}</p><ul>{items}</ul></nav>' if links else ""


def _with_citations(body: str, path: str, title: str) -> str:
    """Let each table scroll by itself, and give those that have headings a citation."""
    numbers = count(1)

    def cited(table: re.Match[str]) -> str:
        if "<thead>" not in table[0]:
            return table[0]
        number = next(numbers)
        # Without SITE_URL, plain.js fills in the address at which the page is read.
        address = f'<span class="address">{escape(SITE_URL)}{path}#table-{number}</span>'
        citation = _CITATION.format(
            author=AUTHOR,
            title=escape(title),
            tex_title=escape(re.sub(r"[&%$#_{}]", r"\\\g<0>", title)),
            key=f"baccarat-odds:{path.removesuffix('.html').replace('/', ':')}:{number}",
            number=number,
            version=__version__,
            address=address,
        )
        box = f'id="table-{number}" tabindex="0" role="group" aria-label="Table {number}"'
        box += " data-pagefind-ignore" * (not path.startswith("manual/"))  # they are all figures
        return f'<div class="scroll" {box}>{table[0]}</div>\n{citation}'

    return re.sub(r"(?s)<table.*?</table>", cited, body)


def write_page(
    path: str, title: str, body: str, description: str = "", beside: str = "", policy: str = POLICY
) -> None:
    """Write a page whose `body` is HTML. `beside` is more for the list of its sections."""
    sections = re.findall(r'<h2 id="([^"]+)">(.*?)</h2>', body)
    links = [(f"#{name}", re.sub("<[^>]+>", "", text)) for name, text in sections]
    contents = contents_list("On this page", links if links[1:] else []) + beside
    page = _PAGE.format(
        title=escape(title),
        description=escape(description or f"{title}: exact baccarat odds that anyone can check."),
        policy=policy,
        top="../" * path.count("/"),
        links=site_links(path),
        searched="" if path in ("search.html", "bets/index.html") else " data-pagefind-body",
        body=_with_citations(body, path, title),
        contents=contents and f'<div class="contents">{contents}</div>',
        version=__version__,
        terms=TERMS,
    )
    (SITE / path).parent.mkdir(parents=True, exist_ok=True)
    (SITE / path).write_text(page, "utf-8")

"""Writes the site's pages and stored answers, around the scripts and bundles that build.js made.

All that the calculator needs is in one folder, named by its content. A few files whose names never
change point into it.
"""

import hashlib
import json
import re
import shutil
from concurrent.futures import ProcessPoolExecutor
from html import escape
from pathlib import Path

import bet_pages
import stored
from layout import POLICY, ROOT, SITE, SITE_URL, site_links
from markdown_pages import write_manual_and_results

from exact_odds.version import __version__

SCRIPTS = ROOT / "build" / "scripts"
_LARGE_AND_SELDOM_NEEDED = ("sheets.zip", "sympy.zip")


def build() -> None:
    release = SITE / "release"
    shutil.copyfile(SCRIPTS / "sample.csv", release / "sample.csv")
    shutil.copyfile(SCRIPTS / "icon.svg", SITE / "icon.svg")
    with ProcessPoolExecutor() as workers:
        stored.write_answers(release, workers)
        bet_pages.write_all(workers)
    write_manual_and_results()
    sources = [*_files(release), SCRIPTS / "index.html", SCRIPTS / "embed.html"]
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in sources)).hexdigest()[:12]
    _write_entrances(release.rename(SITE / f"r-{digest}"))
    if SITE_URL:
        _write_sitemap()


def _files(folder: Path) -> list[Path]:
    return sorted(file for file in folder.rglob("*") if file.is_file())


def _entrance(name: str, release: str, fetched_first: list[str]) -> str:
    """Point one of the calculator's two pages at this release."""
    page = (SCRIPTS / name).read_text("utf-8").replace("@VERSION", __version__)
    page = re.sub(r' *<link rel="stylesheet".*\n', "", page)
    head = [
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
        f'<link rel="stylesheet" href="{release}/calculator.css">',
        *(
            f'<link rel="preload" href="{release}/{file}" as="fetch" crossorigin>'
            for file in fetched_first
        ),
        f'<script type="module" src="fresh.js" data-release="{release}" async></script>',
    ]
    page = page.replace(' src="', f' src="{release}/')
    return page.replace("<title>", "\n  ".join([*head, "<title>"]), 1)


def _write_entrances(release: Path) -> None:
    usual = f"stored/{stored.file_name(stored.MAIN_GAME, '')}"
    page = _entrance("index.html", release.name, ["catalog.json", usual])
    page = page.replace("</head>", '  <link rel="manifest" href="manifest.json">\n</head>')
    page = page.replace("</header>", f"{site_links('index.html')}\n</header>")
    page = page.replace("JavaScript.</p>", "JavaScript. The bets and the results do not.</p>")
    more = '<a href="licences.txt">Licences</a>. <span id="kept" role="status"></span>'
    kept = sorted(_files(release), key=lambda file: file.name in _LARGE_AND_SELDOM_NEEDED)
    files = json.dumps([file.relative_to(SITE).as_posix() for file in kept])
    texts = {
        "index.html": page.replace("</footer>", f" {more}</footer>"),
        "embed.html": _entrance("embed.html", release.name, []),
        "release.txt": release.name,
    }
    for name in ("manifest.json", "offline.js"):
        text = (SCRIPTS / name).read_text("utf-8")
        texts[name] = text.replace("@RELEASE", release.name).replace('["@FILES"]', files)
    for name, text in texts.items():
        (SITE / name).write_text(text, "utf-8")


def _write_sitemap() -> None:
    paths = sorted(page.relative_to(SITE).as_posix() for page in SITE.rglob("*.html"))
    entries = "".join(f"<url><loc>{escape(SITE_URL + path)}</loc></url>\n" for path in paths)
    (SITE / "sitemap.xml").write_text(
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{entries}</urlset>\n',
        "utf-8",
    )


if __name__ == "__main__":
    build()

"""Lays the site out. All that a release needs is in one folder, named by its content."""

import hashlib
import json
import marshal
import shutil
import sys
from collections.abc import Iterator
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

ROOT, UNPACKED = Path("/project"), Path("/wheels")
SITE = ROOT / "build" / "site"
# A bundle is fetched when one of its packages is first imported.
BUNDLES = {
    "core": ("exact_odds", "tomli_w", "threadpoolctl.py"),
    "numpy": ("numpy",),
    "encodings": ("charset_normalizer",),
    "logs": ("jmespath", "dateutil"),
    "sheets": ("openpyxl", "et_xmlfile", "xlsxwriter"),
    "sympy": ("sympy", "mpmath"),
}
RUNTIME = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)
_UNUSED_FOLDERS = {"tests", "__pycache__", "f2py", "include", "benchmarks", "_examples", "page"}
_UNUSED_FILES = {".pyi", ".a", ".pxd", ".h", ".c"}
_POLICY = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'"


def build(wheels: str) -> None:
    for wheel in sorted((ROOT / "build" / wheels).glob("*.whl")):
        ZipFile(wheel).extractall(UNPACKED)
    sys.path[:0] = [str(ROOT), str(UNPACKED)]
    (release := SITE / "release").mkdir(parents=True)
    for file in [*(ROOT / "exact_odds/fronts/page").iterdir(), *(ROOT / "site/files").iterdir()]:
        shutil.copyfile(file, release / file.name)
    for name in RUNTIME:
        shutil.copyfile(ROOT / "node_modules/pyodide" / name, release / name)
    for name, packages in BUNDLES.items():
        _bundle(release / f"{name}.zip", packages)
    homes = {each.removesuffix(".py"): name for name in BUNDLES for each in BUNDLES[name]}
    (release / "bundles.json").write_text(json.dumps(homes))
    _answer_ahead(release)
    _add_plain_pages()
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in _files())).hexdigest()[:12]
    _add_entrances(release.rename(SITE / f"r-{digest}"))


def _files() -> list[Path]:
    return sorted(file for file in SITE.rglob("*") if file.is_file())


def _members(package: str) -> Iterator[tuple[Path, bytes]]:
    home = ROOT if package == "exact_odds" else UNPACKED
    for file in sorted([home / package, *(home / package).rglob("*")]):
        name = file.relative_to(home)
        if not file.is_file() or file.suffix in _UNUSED_FILES or _UNUSED_FOLDERS & {*name.parts}:
            continue
        if file.suffix != ".py":
            yield name, file.read_bytes()
            continue
        # Compiling in the browser would take seconds.
        code = compile(file.read_bytes(), str(name), "exec", dont_inherit=True)
        yield name.with_suffix(".pyc"), MAGIC_NUMBER + bytes(12) + marshal.dumps(code)


def _bundle(path: Path, packages: tuple[str, ...]) -> None:
    with ZipFile(path, "w") as bundle:
        for package in packages:
            for name, content in _members(package):
                bundle.writestr(ZipInfo(str(name)), content, ZIP_DEFLATED)


def _answer_ahead(release: Path) -> None:
    """The menus, so that the page works while Python loads."""
    from exact_odds.fronts.api import answer

    for name in ("catalog", "questions"):
        found = answer(f"page/{name}", b"{}")
        assert found.status == 200, found.body
        (release / f"{name}.json").write_bytes(found.body)


def _add_plain_pages() -> None:
    from results_pages import write_results

    write_results(ROOT / "results", SITE / "results")
    notices = [ROOT / "LICENSE", *sorted((ROOT / "site" / "licences").iterdir())]
    notices += sorted(
        file
        for file in UNPACKED.glob("*.dist-info/**/*")
        if file.is_file() and ("licen" in str(file).lower() or "copying" in file.name.lower())
    )
    texts = (f"== {str(file).split('/', 2)[2]} ==\n\n{file.read_text('utf-8')}" for file in notices)
    (SITE / "licences.txt").write_text("\n\n".join(texts), "utf-8")


def _add_entrances(release: Path) -> None:
    """The few files whose names never change. Each points into the release's folder."""
    head = f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n  <title>'
    links = '<a href="results/index.html">Tables to cite</a>. <a href="licences.txt">Licences</a>.'
    for name in ("index.html", "embed.html"):
        page = (release / name).read_text("utf-8").replace("<title>", head, 1)
        for attribute in ('rel="icon" href="', 'rel="stylesheet" href="', ' src="'):
            page = page.replace(attribute, f"{attribute}{release.name}/")
        if name == "index.html":
            page = page.replace("</head>", '  <link rel="manifest" href="manifest.json">\n</head>')
            page = page.replace("</footer>", f" {links}</footer>")
            page = page.replace("JavaScript.</p>", f"JavaScript. These do not: {links}</p>")
        (SITE / name).write_text(page, "utf-8")
        (release / name).unlink()
    (SITE / "odds.js").write_text(f'export {{ ask }} from "./{release.name}/ask.js";\n')
    for name in ("manifest.json", "offline.js"):
        kept = [
            file.relative_to(SITE).as_posix()
            for file in _files()
            if file.name not in (name, "manifest.json")
        ]
        text = (release / name).read_text("utf-8").replace("@RELEASE", release.name)
        (SITE / name).write_text(
            text.replace('["@FILES"]', json.dumps([*kept, "manifest.json"])), "utf-8"
        )
        (release / name).unlink()

"""Compiles the library and its packages into zip files. It runs under Pyodide, as they will."""

import json
import marshal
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
_UNUSED_FOLDERS = {"tests", "__pycache__", "f2py", "include", "benchmarks", "_examples", "page"}
_UNUSED_FILES = {".pyi", ".a", ".pxd", ".h", ".c"}


def build(wheels: str) -> None:
    for wheel in sorted((ROOT / "build" / wheels).glob("*.whl")):
        ZipFile(wheel).extractall(UNPACKED)
    for name, packages in BUNDLES.items():
        _bundle(SITE / "release" / f"{name}.zip", packages)
    homes = {each.removesuffix(".py"): name for name in BUNDLES for each in BUNDLES[name]}
    (SITE / "release" / "bundles.json").write_text(json.dumps(homes))
    _gather_licences()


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


def _gather_licences() -> None:
    notices = [ROOT / "LICENSE", *sorted((ROOT / "site" / "licences").iterdir())]
    notices += sorted(
        file
        for file in UNPACKED.glob("*.dist-info/**/*")
        if file.is_file() and ("licen" in str(file).lower() or "copying" in file.name.lower())
    )
    texts = (f"== {str(file).split('/', 2)[2]} ==\n\n{file.read_text('utf-8')}" for file in notices)
    (SITE / "licences.txt").write_text("\n\n".join(texts), "utf-8")

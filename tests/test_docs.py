"""The README, the docs and results/ say what the package does today."""

import doctest
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from exact_odds import cite
from exact_odds.fronts.cli.commands import Program
from exact_odds.logs.findings import KINDS
from tests.helpers import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@every_page
def test_examples_print_what_they_show(run, page):
    shutil.copytree(ROOT / "docs" / "examples", "docs/examples")
    for block in blocks(page, "console"):
        for example in re.split(r"^\$ baccarat-odds ?", block.replace("\\\n", ""), flags=re.M)[1:]:
            line, _, shown = example.partition("\n")
            result = run(line)
            finds_faults = re.search(r"^\d+ faults? in", shown, re.M)
            assert result.status == (2 if shown.startswith("Error") else bool(finds_faults)), line
            got = result.err + result.out
            assert not shown or doctest.OutputChecker().check_output(
                shown, got, doctest.ELLIPSIS
            ), got
    session = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), {}, page.name, None, 0
    )
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session).failed == 0


@every_page
def test_citations_are_current(page):
    assert [citation for citation in cite(page, check=True) if citation.stale] == []


@every_page
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_files_shown_are_the_example_files():
    files = {path.read_text() for path in (ROOT / "docs" / "examples").glob("*.toml")}
    assert {block for page in PAGES for block in blocks(page, "toml")} <= files


def test_every_command_and_kind_of_fault_is_documented():
    assert all(f"`{name}" in PAGES[0].read_text("utf-8") for name in Program().commands)
    assert all(f"`{kind}`" in (ROOT / "docs" / "audit.md").read_text("utf-8") for kind in KINDS)


def test_results_have_not_drifted(tmp_path):
    def contents(folder):
        files = (file for file in Path(folder).glob("*.*") if file.stem != "regenerate")
        return {file.name: file.read_bytes() for file in files if file.name != "counts.py"}

    runpy.run_path(ROOT / "results" / "regenerate.py")["regenerate"](tmp_path)
    fresh, kept = contents(tmp_path), contents(ROOT / "results")
    assert [name for name in fresh | kept if fresh.get(name) != kept.get(name)] == ["counts.md"]


def test_the_table_of_counts_has_not_drifted():
    """All of it takes minutes, so one row stands for the rest."""
    script = runpy.run_path(ROOT / "results" / "counts.py")
    kept = (ROOT / "results" / "counts.md").read_text("utf-8")
    assert script["row"]("dragon-7")[1] in kept and all(name in kept for name in script["names"]())


def test_the_reference_is_current():
    fresh = runpy.run_path(ROOT / "docs" / "reference.py")["reference"]()
    assert (ROOT / "docs" / "reference.md").read_text("utf-8") == fresh


def test_the_contributors_example_works_on_every_front(tmp_path):
    shutil.copytree(ROOT / "exact_odds", tmp_path / "exact_odds")
    (source,) = blocks(ROOT / "docs" / "contributing.md", "python")
    (tmp_path / "exact_odds" / "questions" / "wait.py").write_text(source)
    table = tmp_path / "exact_odds" / "questions" / "__init__.py"
    table.write_text(table.read_text().replace('"luck": ', '"wait": "How long.", "luck": '))
    script = """
import json
from exact_odds.questions.wait import wait
from exact_odds.fronts.cli import exit_status
from exact_odds.fronts.api import answer
served = json.loads(answer("wait", b'{"condition": "player.pair", "times": 31}').body)
assert served == wait(condition="player.pair", times=31).to_dict()
exit_status(["wait", "player.pair", "--times", "31", "--value", "coups.exact"])
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).strip() == b"415"

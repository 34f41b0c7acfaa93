"""Each language's own tool must read back the text that a command printed."""

import html
import json
import re
import subprocess
from pathlib import Path

import pytest
import yaml
from docutils.core import publish_doctree

import exact_odds
from tests.helpers import ROOT, program, write_bet

LANGUAGES = ["tex", "rst", "adoc", "json", "yml"]
ODD = r"- 1. *a* _b_ `c` |d| {e} [f] <g> &h; \i $j #k ^l ~m -- ... 5% x_ http://n.o +p+"
FIGURES = {"banker-edge": "1.0558%", "exact": "460294100/43594702723", "odd_name": ODD}


@pytest.fixture
def listing(run):
    write_bet("odd.toml", ("tie", 8), name=ODD)
    Path("figures.toml").write_text(
        '[figures]\nbanker-edge = "--decks 6 --value banker.house_edge"\n'
        'exact = "baccarat-odds decks=6 value=banker.house_edge.exact"\n'
        'odd_name = "--bet odd.toml --value assumptions.bets.odd.name"\n'
    )
    return "cite figures.toml --output"


def test_json_and_yaml(run, listing):
    for name, load in (("f.json", json.loads), ("f.yml", yaml.safe_load)):
        run.out(listing, name)
        assert load(Path(name).read_text("utf-8")) == FIGURES


def test_docutils(run, listing):
    run.out(listing, "figures.rst")
    source = ".. include:: figures.rst\n\n" + "".join(f"Is |{name}|.\n\n" for name in FIGURES)
    tree = publish_doctree(source, settings_overrides={"halt_level": 2})
    paragraphs = [node.astext() for node in tree.children if node.tagname == "paragraph"]
    assert paragraphs == [f"Is {text}." for text in FIGURES.values()]


@pytest.mark.slow
def test_asciidoctor(run, listing):
    run.out(listing, "figures.adoc")
    uses = "".join(f"Is {{{name}}}.\n\n" for name in FIGURES)
    Path("paper.adoc").write_text(f"include::figures.adoc[]\n\n{uses}")
    page = subprocess.check_output([program("asciidoctor"), "-so-", "paper.adoc"], text=True)
    paragraphs = [html.unescape(text) for text in re.findall("<p>([^<]*)</p>", page)]
    assert paragraphs == [f"Is {text}." for text in FIGURES.values()]


@pytest.mark.slow
def test_latex(run, listing):
    def typeset(body):
        opening = r"\documentclass{article}\input{figures}\begin{document}\raggedright "
        Path("paper.tex").write_text(rf"{opening}{body}\end{{document}}")
        line = [program("pdflatex"), "-halt-on-error", "paper.tex"]
        return subprocess.run(line, capture_output=True, text=True, stdin=subprocess.DEVNULL)

    run.out(listing, "figures.tex")
    assert typeset(r"\section{\odds{banker-edge}} Is \odds{exact}. \odds{odd_name}").returncode == 0
    text = subprocess.check_output([program("pdftotext"), "paper.pdf", "-"], text=True)
    assert all(
        part in text for part in ("1.0558%", "Is 460294100/43594702723.", "{e} [f]", "$j #k")
    )
    failed = typeset(r"\odds{bankr}")
    assert failed.returncode and "no figure named bankr" in failed.stdout


@pytest.mark.parametrize("kind", LANGUAGES)
def test_check_sees_a_missing_file_or_a_changed_figure_but_not_a_new_release(run, listing, kind):
    file = Path(f"figures.{kind}")
    assert run(listing, file, "--check").status == 1 and not file.exists()
    run.out(listing, file)
    older = file.read_bytes().replace(exact_odds.__version__.encode(), b"0.0.1")
    file.write_bytes(older.replace(b"\n", b"\r\n"))
    assert run(listing, file, "--check").status == 0
    file.write_bytes(stale := older.replace(b"1.0558", b"1.0559"))
    checked = run(listing, file, "--check")
    assert checked.status == 1 and f"{file}:banker-edge: stale" in checked.out
    assert file.read_bytes() == stale
    found = exact_odds.cite("figures.toml", output=file)
    assert {each.name: each.current for each in found} == FIGURES
    assert run(listing, file, "--check").status == 0
    Path("figures.toml").write_text("[figures]\nexact = 'decks=6 value=banker.house_edge.exact'")
    assert run(listing, file, "--check").status == 1  # it holds figures that nothing checks now


@pytest.mark.parametrize(
    ("entry", "kind", "cause"),
    [
        ("'a}b' = '--value schema'", "tex", "LaTeX cannot hold the name 'a}b'"),
        ("'a|b' = '--value schema'", "rst", "reStructuredText cannot hold"),
        ("'a.b' = '--value schema'", "adoc", "AsciiDoc cannot hold"),
        ("Edge = '--value schema'\nedge = '--value schema'", "adoc", "as one"),
        ("a.b = '--value schema'", "json", "its name too if that has a dot"),
        ("a = '--decks 6'", "json", "must print one"),
        ("a = '--decks 0 --value schema'", "yml", "figures.toml, figure 'a': --decks"),
        ("a = '--value schema --output x'", "yml", "cannot use --output"),
        ("a = '--value schema --format latex'", "tex", "takes no --format"),
        ("", "tex", "lists no figures"),
    ],
)
def test_bad_input_changes_no_file(run, listing, entry, kind, cause):
    run.out(listing, file := Path(f"figures.{kind}"))
    before = file.read_bytes()
    Path("figures.toml").write_text(f"[figures]\n{entry}")
    assert cause in run.error(listing, file)
    assert file.read_bytes() == before


def test_any_name_stays_text_in_json_and_yaml(run):
    Path("figures.toml").write_text("[figures]\n'no: \"é\" # {x}' = '--value schema'", "utf-8")
    for name in ("f.json", "f.yml"):
        run.out("cite figures.toml --output", name)
        assert yaml.safe_load(Path(name).read_text("utf-8")) == {'no: "é" # {x}': "1"}
        assert run("cite figures.toml --check --output", name).status == 0


@pytest.mark.parametrize("name", ["paper.tex", "_variables.yml", "package.json"])
def test_a_document_is_never_overwritten(run, listing, name):
    for text in ('{"mine": [1]}', '{"name": "mine"}'):
        Path(name).write_text(text)
        assert "would be lost" in run.error(listing, name)
        assert Path(name).read_text() == text


def test_a_line_added_by_hand_is_not_lost(run, listing):
    run.out(listing, file := Path("_variables.yml"))
    file.write_text(text := file.read_text().replace("1.0558", "9") + "author: Me\n")
    assert "would be lost" in run.error(listing, file)
    assert file.read_text() == text


def test_a_list_and_an_output_go_together(run, listing):
    assert "figures.toml --output" in run.error("cite figures.toml")
    assert "take neither" in run.error("cite page.md --output f.tex")
    assert ".tex, .rst" in run.error(listing, "figures.docx")


def test_the_citation_file_names_this_release():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text("utf-8"))
    assert citation["version"] == exact_odds.__version__

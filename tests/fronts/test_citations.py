from pathlib import Path
from time import process_time

import pytest
from markdown_it import MarkdownIt

from exact_odds import cite
from exact_odds.fronts.cli.cite import MAX_BYTES
from exact_odds.fronts.cli.markers import markers_in
from tests.helpers import write_bet


def marker(arguments, between="old"):
    return f"<!-- baccarat-odds {arguments} -->{between}<!-- /baccarat-odds -->"


EDGE = "--decks 6 --value banker.house_edge"


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf", b"caf\xe9 \r\n"])
def test_only_the_figure_changes(run, start):
    path = Path("a.md")
    path.write_bytes(before := start + f"Edge {marker(EDGE)}.  \r\nno end".encode())
    checked = run("cite a.md --check")
    assert checked.status == 1 and "'old' -> '1.0558%'" in checked.out
    assert path.read_bytes() == before
    run.out("cite a.md")
    assert path.read_bytes() == before.replace(b"old", b"1.0558%")
    assert run("cite --check a.md").status == 0


@pytest.mark.parametrize(
    "code",
    [
        "```\n{}\n```",
        "~~~md\n{}\n~~~",
        "````\n```\n{}\n```\n````",
        "a `{}` b",
        "a ``x ` {}`` b",
        "```{{code-block}} md\n{}\n```",
        ":::{{code}}\n{}\n:::",
        "```{{python}}\n{}\n```",
        "!!! note\n\n    ```\n    {}\n    ```",
        "````{{note}}\n```\n{}\n```\n````",
        "> ```\n> {}\n> ```",
        "- a\n\n  ```\n  {}\n  ```",
    ],
)
def test_markers_in_code_are_examples(run, code):
    example = code.format(marker("--no-such-option"))
    Path("a.md").write_text(f"{example}\n\nIt is {marker(EDGE)}\n")
    assert "Left 1 marker in code alone" in run.out("cite a.md")
    assert Path("a.md").read_text() == f"{example}\n\nIt is {marker(EDGE, '1.0558%')}\n"


@pytest.mark.parametrize(
    "prose",
    [
        "- a\n    - b {}",
        "1. a\n\n    b {}",
        "a ` b\n\nc {} ` d",
        "a\n    b {}",
        "a[^1]\n\n[^1]: b\n\n    c {}",
        "a[^1]\n\n[^1]: b {}",
        "!!! note\n\n    b {}",
        'a\n???+ tip "More"\n    b\n\n    c {}',
        '=== "Six"\n\n    !!! note\n\n        b {}\n\n=== "Eight"\n\n    c',
        "Term\n:   a\n\n    b {}",
        "```{{note}}\nb {}\n```",
        "```{{admonition}} It is {}\nb\n```",
        "````{{tab-set}}\n```{{tab-item}} a\nb\n\nc {}\n```\n````",
        "```{{note}}\nb\n```\n\nc {}",
        ":::{{note}}\nb {}\n:::",
        "<div>\n\n    <p>b {}</p>\n\n</div>",
        "<table>\n  <tr>\n\n    <td>{}</td>\n  </tr>\n</table>",
    ],
)
def test_markers_in_prose_that_looks_like_code(run, prose):
    Path("a.md").write_text(prose.format(marker(EDGE)))
    assert [citation.current for citation in cite("a.md")] == ["1.0558%"]


@pytest.mark.parametrize(
    "page",
    [
        "a\n\n    {}",
        "[^1]: a\n\n        {}",
        "<div>\n</div>\n\n    {}",
        "!!! a\n\n        {}",
        "<details>\n\n    It is {}\n</details>",
    ],
)
def test_a_marker_in_any_other_indented_block_is_an_error(run, page):
    Path("a.md").write_text(page.format(marker(EDGE)))
    assert "Fence it" in run.error("cite a.md --check")


@pytest.mark.parametrize(
    "opening",
    [
        "<!-- baccarat_odds",
        "<!-- baccarat odds",
        "<!-- bacarat-odds",
        "<!-- baccarat-odds:",
        "<!--- baccarat-odds",
        "<!\u2014 baccarat-odds",
        "<!-- $ baccarat-odds",
    ],
)
def test_a_near_miss_is_an_error(run, opening):
    Path("a.md").write_text(f"It is {opening} {EDGE} -->old<!-- end -->", "utf-8")
    assert "line 1" in (message := run.error("cite a.md --check")) and "nearly a marker" in message


@pytest.mark.parametrize("comment", ["Baccarat odds are next", "baccarat-odds: see above", "toc"])
def test_other_comments_are_no_markers(run, comment):
    Path("a.md").write_text(f"<!-- {comment} -->")
    assert cite("a.md") == []


@pytest.mark.parametrize("name", ["a.tex", "a.rst", "a.adoc", "a.typ"])
def test_a_marker_in_a_language_that_would_print_it_is_an_error(run, name):
    Path(name).write_text(page := f"It is `{marker(EDGE)}`")
    assert "would print" in run.error("cite", name)
    assert Path(name).read_text() == page


def test_every_marker_of_an_html_file_is_live(run):
    Path("a.html").write_text(f"<p>`\n\n        {marker(EDGE)} `</p>")
    assert [citation.current for citation in cite("a.html")] == ["1.0558%"]


@pytest.mark.parametrize("start", ["!!! note\n\n    ", '=== "Six"\n    '])
def test_a_table_stays_under_its_admonition(run, start):
    Path("a.md").write_text(f"{start}It is {marker('format=markdown')}\n")
    cite("a.md")
    _, *inside = filter(None, Path("a.md").read_text().splitlines())
    assert len(inside) > 10 and all(line.startswith("    ") for line in inside)
    assert not cite("a.md")[0].stale


def test_a_fenced_table_does_not_close_its_directive(run):
    Path("a.md").write_text(f"```{{note}}\n{marker('--decks 6')}\n```\n")
    cite("a.md")
    assert Path("a.md").read_text().count("```") == Path("a.md").read_text().count("~~~") == 2
    assert not cite("a.md")[0].stale


@pytest.mark.parametrize("arguments", ["--format markdown", "scores"])
def test_tables_keep_the_line_ends_and_settle(run, arguments):
    Path("a.md").write_bytes(
        f"# T\r\n\r\n{marker(arguments)}\r\n\r\nIs {marker(EDGE)}\r\n".encode()
    )
    run.out("cite a.md")
    content = Path("a.md").read_bytes().decode()
    assert run.out(arguments).replace("\n", "\r\n") in content
    assert "\n" not in content.replace("\r\n", "")
    assert run.out("cite a.md --check") == "0 of 2 citations stale."


def test_paths_are_relative_to_the_file(run):
    Path("docs").mkdir()
    write_bet("docs/nine.toml", ("tie", 8))
    Path("docs/a.md").write_text(marker("--bet nine.toml --value nine.house_edge"))
    assert cite("docs/a.md")[0].current == "14.3596%"


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (marker("--output x.txt"), "cannot use --output"),
        (marker("cite a.md"), "cannot use cite"),
        (marker("report --output x.html"), "cannot use report"),
        (marker("--bet k=-"), "standard input"),
        (marker("--decks 6 ; touch x"), "no command ';'"),
        (marker("--decks 0"), "number of decks"),
        (marker("--given 'tie"), "quote"),
        (f"<!-- baccarat-odds {EDGE} -->1% prose {marker(EDGE)}", "never closed"),
        ("<!-- /baccarat-odds -->", "to open it"),
    ],
)
def test_a_bad_marker_changes_no_file(run, bad, reason):
    Path("a.md").write_text(marker(EDGE))
    Path("b.md").write_text(f"Title\n{bad}")
    message = run.error("cite a.md b.md")
    assert "b.md, line 2" in message and reason in message
    assert Path("a.md").read_text() == marker(EDGE)
    assert len(list(Path().iterdir())) == 2


def test_markers_may_be_capitalized_or_wrapped_in_a_quote(run):
    Path("a.md").write_text("> Is " + marker(EDGE.replace(" --", "\n> --")).replace("bacc", "Bacc"))
    assert [citation.current for citation in cite("a.md")] == ["1.0558%"]


def test_standard_input_is_filtered(run):
    assert run.out("cite -", stdin=marker(EDGE).encode()) == marker(EDGE, "1.0558%")


@pytest.mark.parametrize(
    ("plain", "dashed"),
    [
        ("decks=6 value=banker.house_edge", EDGE),
        ("decks=6 --value banker.house_edge", EDGE),
        ("exact=true tie-pays=9 value=tie.rtp", "--exact --tie-pays 9 --value tie.rtp"),
        ("exact=false format=markdown", "--format markdown"),
        ("bet=k=f.toml value=k.rtp", "--bet k=f.toml --value k.rtp"),
        ("chance cards==5 given='player.total==5'", "chance cards==5 --given player.total==5"),
        ("batch decks=6.csv format=text", "batch ./decks=6.csv --format text"),
    ],
)
def test_the_spelling_without_dashes(run, plain, dashed):
    write_bet("f.toml", ("tie", 8))
    Path("decks=6.csv").write_text("0,1,2,3,4,5,6,7,8,9\n96" + ",24" * 9)
    Path("a.md").write_text(f"{marker(plain)}\n\n{marker(dashed)}")
    first, second = cite("a.md")
    assert first.current == second.current


def test_the_spelling_without_dashes_only_prints(run):
    Path("a.md").write_text(marker("output=x.txt"))
    assert "cannot use --output" in run.error("cite a.md")


@pytest.mark.parametrize(
    ("page", "lines"),
    [
        ("\ufeff- a\r\n\r\n    b {0}", [3]),
        ("a\r\r`{0}`\r\rb {0}", [5]),
        ("> a\n    b {0}", [2]),
        ("- > a\n```\n{0}\n```\n{0}", [5]),
        ("| a ` |\n|---|\n| {0} ` |", [3]),
        ("a `\n{0} `", [2]),
        ("{0} `{0}`", [1]),
        ("\\` {0} `", [1]),
        ("<div>\n    {0}\n</div>", [2]),
        ("# {0}\n{0}\n===", [1, 2]),
        ("- " * 100 + "a {0}\n\n{0}", [1, 3]),
    ],
)
def test_where_markers_are_found(page, lines):
    assert [each.line for each in markers_in(page.format(marker("")), "a.md")] == lines


@pytest.mark.parametrize("start", ["- ", "> ", "1. > ", "> - ", "- - "])
def test_a_table_stays_in_its_list_or_quote(run, start):
    Path("a.md").write_text(f"{start}It is {marker('format=markdown')}\n")
    cite("a.md")
    page = MarkdownIt().enable("table").parse(Path("a.md").read_text())
    assert all(token.level for token in page if token.type == "table_open")
    assert "table_open" in [token.type for token in page]
    assert not cite("a.md")[0].stale


@pytest.mark.parametrize(
    "line", ["a `b` c `d`\n", "> # a\nb\n", "<!-- a [ <b \n", "- a\n", marker(EDGE) + "\n"]
)
@pytest.mark.sampled
def test_long_documents_take_linear_time(run, line):
    Path("a.md").write_text(line * 20_000 + marker(EDGE))
    started = process_time()
    assert cite("a.md")[-1].current == "1.0558%"
    assert process_time() - started < 5


@pytest.mark.parametrize(
    ("page", "limit"),
    [
        ("a" * (MAX_BYTES + 1), "5 MB"),
        ("a" * (MAX_BYTES - 100) + marker("scores"), "5 MB"),
        (marker("a" * 100_001), "100,000 characters"),
        ("- " * 101 + "a", "100 deep"),
        (">" * 10_000, "100 deep"),
    ],
    ids=["document", "refreshed", "command", "lists", "quotes"],
)
def test_limits(run, page, limit):
    Path("a.md").write_text(page)
    message = run.error("cite a.md")
    assert "a.md" in message and limit in message

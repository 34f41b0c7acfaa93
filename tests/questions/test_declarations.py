"""Each question is declared once, and its typed call and the page keep to that."""

import ast
import inspect
import re
import shlex

import pytest

import exact_odds
from exact_odds.fronts.cli import exit_status
from exact_odds.options.shared import OddsOptions
from exact_odds.questions import MAIN, QUESTION_NAMES, SUMMARIES, load_question
from exact_odds.wording import Phrase, as_flag, as_keyword, shell_word
from tests.helpers import ROOT

PACKAGE = ROOT / "exact_odds"
OPTIONS = {
    each.keyword: each for name in QUESTION_NAMES for each in load_question(name).all_options
}


def test_every_question_is_in_the_table_of_commands():
    modules = {path.stem for path in (PACKAGE / "questions").iterdir() if path.stem[0].isalpha()}
    assert {load_question(name).name for name in SUMMARIES} == {*modules, "cite", "serve"}


def test_a_call_shows_its_keywords_and_refuses_others():
    shoe, *keywords = inspect.signature(exact_odds.chance).parameters
    assert shoe == "shoe" and {"condition", "after", "decks", "given"} <= {*keywords}
    with pytest.raises(TypeError, match="Did you mean 'after'"):
        exact_odds.chance(condition="tie", aftr="tie")
    with pytest.raises(TypeError, match="condition is missing"):
        exact_odds.chance()


def test_options_are_read_once_and_then_frozen():
    options = OddsOptions(tie_pays="9 for 1", stake=None)
    assert (options.tie_pays, options.stake, "stake" in options) == (8, None, False)
    with pytest.raises(AttributeError):
        options.tie_pays = 9


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("ses", "session"), ("--tie", "--tie-pays"), ("--decks 6 audit a.csv --str", "--strict")],
)
def test_the_shell_completes_commands_and_options(monkeypatch, capsys, typed, offered):
    monkeypatch.setenv("_BACCARAT_ODDS_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"baccarat-odds {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    with pytest.raises(SystemExit, match="0"):
        exit_status([])
    assert capsys.readouterr().out == f"plain,{offered}\n"


def test_type_checkers_know_every_public_name():
    tree = ast.parse((PACKAGE / "__init__.py").read_text())
    exported = {node.asname for node in ast.walk(tree) if isinstance(node, ast.alias)}
    assert exported - {None} == set(exact_odds.__all__)


def test_help_lists_each_command_on_one_line(run):
    listed = run.out("-h")
    for name in SUMMARIES.keys() - {MAIN}:
        assert f"\n    {name:11}{SUMMARIES[name][:-1]}\n" in f"{listed}\n"


def texts_outside_the_command_line():
    for path in PACKAGE.rglob("*.py"):
        if "cli" not in path.parts:
            yield from ((path.name, node) for node in ast.walk(ast.parse(path.read_text("utf-8"))))


def test_no_message_spells_a_flag_or_names_an_unknown_option():
    for file, node in texts_outside_the_command_line():
        if not isinstance(node, ast.Call):
            continue
        called = ast.unparse(node.func).rpartition(".")[2]
        if called.endswith("Error") or called in ("warn", "located", "Phrase", "phrased", "hint"):
            assert not re.search(r"(?<![\w-])--[a-z]", ast.unparse(node)), (file, node.lineno)
        if called in ("Phrase", "phrased", "hint") and isinstance(
            template := node.args[0], ast.Constant
        ):
            named = set(re.findall(r"\{([a-z_]+)", template.value))
            assert named <= {*OPTIONS, "cards", "host", "port"}, (file, node.lineno)


def test_the_page_labels_its_fields_as_messages_do():
    page = (PACKAGE / "fronts" / "page" / "index.html").read_text("utf-8")
    fields = re.findall(r'class="field[^>]*>([^<]+)<\w+ [^>]*data-state="(?:count_)?(\w+)"', page)
    tools = ("simulate", "promotion", "solve", "session", "audit")
    asked = [load_question(name).options for name in tools]
    labels = {option.keyword: option.label for options in asked for option in options}
    labels["cards"] = "Cards dealt"
    fields = [(label, key) for label, key in fields if key in labels]  # the rest are parts of one
    assert len(fields) > 20
    assert [label for label, keyword in fields if not label.startswith(labels[keyword])] == []


def test_a_phrase_leaves_the_users_text_alone():
    phrase = Phrase("{} needs {tie_pays:9 for 1}", "{goal} --bet")
    assert phrase.worded(as_flag) == '{goal} --bet needs --tie-pays "9 for 1"'
    assert phrase.worded(as_keyword) == "{goal} --bet needs tie_pays='9 for 1'"
    assert phrase.options() == ["tie_pays"]


@pytest.mark.parametrize("text", ["K 5", "", "it's", '$(x) "y"', "`x`", "a\\", "!x", "a'$b"])
def test_a_command_that_we_show_keeps_text_as_text(text):
    word = shell_word(text)
    assert shlex.split(word) == [text]
    assert word.startswith("'" if set(text) & set('$`"\\!') else '"')

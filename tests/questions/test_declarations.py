"""Each question is declared once, and its typed call and the page keep to that."""

import ast
import inspect
import re
import shlex
from typing import get_args

import pytest

import exact_odds
from exact_odds.fronts.cli.dispatch import listings
from exact_odds.questions import TOPICS, load_question, question_names
from exact_odds.wording import Phrase, as_flag, as_keyword, shell_word
from tests.helpers import ROOT

PACKAGE = ROOT / "exact_odds"
CALLS = {name: name for name in question_names() if name in exact_odds.__all__}
CALLS |= {"edges": "analyze", "tableau": "compare_tableaux"}
OPTIONS = {
    each.keyword: each for name in question_names() for each in load_question(name).all_options
}


def keywords_of(call):
    found = set()
    for name, parameter in inspect.signature(call).parameters.items():
        is_rest = parameter.kind is parameter.VAR_KEYWORD
        found |= get_args(parameter.annotation)[0].__annotations__.keys() if is_rest else {name}
    return found


@pytest.mark.parametrize(("name", "call"), CALLS.items())
def test_a_call_takes_its_questions_options(name, call):
    question = load_question(name)
    declared = {option.keyword for option in question.options}
    if question.progress:
        declared.add("progress")
    if declared & {"wager", "wagers"}:
        declared |= {"wager", "wagers"}
    refused = {"solve": {"chip", "rounding"}, "tableau": {"game"}}.get(name, set())
    assert question.name == name
    assert keywords_of(getattr(exact_odds, call)) - refused == declared


def test_type_checkers_know_every_public_name():
    tree = ast.parse((PACKAGE / "__init__.py").read_text())
    exported = {node.asname for node in ast.walk(tree) if isinstance(node, ast.alias)}
    assert exported - {None} == set(exact_odds.__all__)


def test_help_lists_each_command_on_one_line(run):
    listed = run.out("-h")
    for name, (topic, summary) in listings().items():
        assert topic in TOPICS
        assert f"\n    {name:11}{summary[:-1]}\n" in f"{listed}\n"


def texts_outside_the_command_line():
    for path in PACKAGE.rglob("*.py"):
        if "cli" not in path.parts:
            yield from ((path.name, node) for node in ast.walk(ast.parse(path.read_text("utf-8"))))


def test_no_message_spells_a_flag_or_names_an_unknown_option():
    for file, node in texts_outside_the_command_line():
        if not isinstance(node, ast.Call):
            continue
        called = ast.unparse(node.func).rpartition(".")[2]
        if called.endswith("Error") or called in ("warn", "located", "Phrase", "hint"):
            assert not re.search(r"(?<![\w-])--[a-z]", ast.unparse(node)), (file, node.lineno)
        if called in ("Phrase", "hint") and isinstance(template := node.args[0], ast.Constant):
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

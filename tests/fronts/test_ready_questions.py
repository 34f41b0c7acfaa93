"""The ready questions under More are answered as they stand."""

import json

import pytest

from exact_odds.fronts.api import answer

FORMS = json.loads(answer("page/questions", b"{}").body)["questions"]
READY = {title: (name, values) for name in FORMS for title, values in FORMS[name]["ready"].items()}


@pytest.mark.slow
@pytest.mark.parametrize("title", READY)
def test_a_ready_question_is_answered(title):
    name, values = READY[title]
    request = {key: text.split(";") if ";" in text else text for key, text in values.items()}
    reply = answer(f"page/ask/{name}", json.dumps(request).encode())
    assert reply.status == 200, reply.body


def test_no_hint_speaks_of_the_command_line():
    hints = [field["help"] for form in FORMS.values() for field in [form, *form["fields"]]]
    assert [hint for hint in hints if "or a file" in hint or "exits with" in hint] == []

"""Asks a question through each front, of this checkout or of the last release.

Each front returns a `Cost`, or None if that version cannot answer there.
"""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter
from urllib.parse import urlencode

from exact_odds.fronts.calls import log_keyword, served
from exact_odds.questions import load_question
from tests.benchmarks import worker
from tests.benchmarks.cases import LIBRARY_CALLS
from tests.benchmarks.measure import Cost, once
from tests.helpers import ROOT
from tests.serving import serving

RELEASE = "0e64c9f"
# Playwright's own waits look only twice a second.
UNTIL = """(selector) => new Promise((found) =>
  setInterval(() => document.querySelector(selector) && found(), 5))"""


def unpacked(folder):
    if not (home := folder / "release").exists():
        home.mkdir()
        archive = subprocess.check_output(["git", "-C", ROOT, "archive", RELEASE, "exact_odds"])
        subprocess.run(["tar", "-x", "-C", home], input=archive, check=True)
        subprocess.run([sys.executable, "-m", "compileall", "-q", home], check=True)
    return home


@contextmanager
def running(home, browser=None):
    """Start a worker and a server on the package in this folder."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    environment = os.environ | {"PYTHONPATH": str(home), "OPENBLAS_NUM_THREADS": "1"}
    with (
        subprocess.Popen([sys.executable, worker.__file__], env=environment, **pipes) as process,
        serving(folder=home) as server,
    ):
        yield Tree(home, process, server, browser)


class Tree:
    def __init__(self, home, process, server, browser):
        self.home, self.process, self.server, self.browser = home, process, server, browser

    def call(self, *request):
        print(json.dumps(request), file=self.process.stdin, flush=True)
        reply = json.loads(self.process.stdout.readline())
        return reply and Cost(reply[0], None, reply[1])

    def command(self, name, keywords):
        question = load_question(name)
        words = question.command.split()[1:]
        for option in question.options:
            value = keywords.get(option.keyword, [])
            for each in value if isinstance(value, list) else [value]:
                words += [each] if option.positional else [option.flag, each]
        is_json = question.prints and name != "batch"
        start = f"import sys; sys.path.insert(0, {str(self.home)!r})"
        code = f"{start}; from exact_odds.fronts.cli import main; main()"
        line = [sys.executable, "-c", code, *words, *["--format", "json"] * is_json]
        cost = once(line, may_refuse=True)
        return cost and cost._replace(output=json.loads(cost.output) if is_json else cost.output)

    def library(self, name, keywords):
        return self.call("ask", LIBRARY_CALLS.get(name, name), keywords)

    def http(self, name, keywords):
        if not (question := served(name)):
            return None
        request = _for_a_server(keywords)
        if log_keyword(question) in request:
            request["log"] = Path(request["log"]).read_text()
        start = perf_counter()
        reply = self.server.post(name, request)
        seconds = perf_counter() - start
        answer = None if "output" in keywords else reply.json
        return Cost(seconds, None, answer) if reply.status == 200 else None

    def page(self, name, keywords):
        """Open a link to the question under More, and clock it until the answer is on screen."""
        request = _for_a_server(keywords)
        log = request.pop("log", None)
        if not served(name):
            return None
        typed = {f"q.{k}": ";".join(v) if isinstance(v, list) else v for k, v in request.items()}
        page, start = self.browser.new_page(), perf_counter()
        page.goto(f"{self.server.address}#{urlencode({'view': 'more', 'ask': name, **typed})}")
        page.evaluate(UNTIL, "#ask option")
        fields = [f"[id='{key}'], [data-state='{key[2:]}']" for key in typed]
        has_it = page.input_value("#ask") == name and all(map(page.query_selector, fields))
        if has_it and log:
            page.set_input_files("[id='q.log']", log)
        if has_it:
            page.evaluate(UNTIL, "#more-result > *, #more-status .bad")
        seconds, is_refused = perf_counter() - start, page.locator("#more-status .bad").count()
        page.close()
        return Cost(seconds, None, None) if has_it and not is_refused else None


def _for_a_server(keywords):
    """Replace a file to write by the format to download."""
    request = dict(keywords)
    if output := request.pop("output", None):
        request["format"] = Path(output).suffix[1:]
    return request

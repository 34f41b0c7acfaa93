"""A stock generator turns the server's OpenAPI file into a client that works."""

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

from exact_odds.fronts.calls import served_names
from tests.serving import serving

SEARCH_PATH = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
GENERATOR = shutil.which("openapi-python-client", path=SEARCH_PATH)
PROGRAM = """
import sys
from client import Client
from client.api.look_up_the_odds import edges
from client.models import EdgesBody

client = Client(sys.argv[1], httpx_args={"trust_env": False})  # never through a proxy
answer = edges.sync(client=client, body=EdgesBody(decks=6, tie_pays=8))
print(answer["bets"]["banker"]["house_edge"]["exact"])
"""


@pytest.mark.slow
@pytest.mark.skipif(not GENERATOR, reason="openapi-python-client is not installed")
def test_a_generated_client_has_every_route_and_gets_the_exact_edge(tmp_path):
    # The generator needs its own ruff, and the client needs the httpx of the generator's Python.
    tools = Path(GENERATOR).resolve().parent
    environment = os.environ | {"PATH": os.pathsep.join([str(tools), SEARCH_PATH])}

    def output_of(*command):
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=120
        )
        assert (done.returncode, done.stderr) == (0, ""), done.stdout + done.stderr
        return done.stdout

    with serving() as server:
        (tmp_path / "openapi.json").write_bytes(server.send("GET", "/api/openapi.json").body)
        options = "--path openapi.json --meta none --output-path client --fail-on-warning"
        assert "warning" not in output_of(GENERATOR, "generate", *options.split()).lower()
        endpoints = {file.stem for file in tmp_path.glob("client/api/*/*.py")} - {"__init__"}
        assert endpoints == set(served_names())
        edge = output_of(tools / "python", "-c", PROGRAM, server.address)
    assert edge.strip() == "460294100/43594702723"

"""The betting systems that ship with the package, read by the same loader as a user's file."""

from collections.abc import Mapping
from typing import Any

from exact_odds.catalog import catalog_text, file_text, key_of
from exact_odds.errors import located
from exact_odds.reading.files import Source, names_a_file, shown_name
from exact_odds.reading.systems import parse_system
from exact_odds.sessions.systems import System

SystemSource = Source | Mapping[str, Any]


def load_system(source: SystemSource) -> System:
    if isinstance(source, Mapping):
        return parse_system(source, "custom")
    if not names_a_file(source):
        name = key_of(source).replace("'", "").replace("è", "e")
        return parse_system(catalog_text("systems", name, "system"), name)
    text = file_text(source)
    with located(shown_name(source)):
        return parse_system(text, key_of(source))

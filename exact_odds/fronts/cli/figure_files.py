"""Figure files, which hold figures as the variables of a document's own language."""

import json
import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from exact_odds.document import as_latex
from exact_odds.errors import InputError, located
from exact_odds.questions import PROGRAM
from exact_odds.reading.files import Source, extension, shown_name
from exact_odds.reading.toml_files import check_keys, parse_toml, plain_text
from exact_odds.version import __version__
from exact_odds.wording import listed, quoted

_NOTICE = "Written by baccarat-odds"
# Whatever could start markup. Within a number, such as 1,234.5% or 19/20, nothing does.
_MARKUP = re.compile(r"[^\w %,./]|_|\.(?!\d)|(?<!\d)[%,/]")
_ODDS_COMMAND = r"""\providecommand*{\odds}[1]{%
  \ifcsname odds:\detokenize{#1}\endcsname\csname odds:\detokenize{#1}\endcsname
  \else\errmessage{The figure file has no figure named \detokenize{#1}}\fi}%
"""
_as_json = partial(json.dumps, ensure_ascii=False)


def _for_asciidoc(text: str) -> str:
    entities = _MARKUP.sub(lambda mark: f"&#{ord(mark[0])};", text)
    return text if entities == text else f"pass:[{entities}]"


class Language(NamedTuple):
    """How one language defines a variable. `line` has NAME and TEXT in the place of each."""

    title: str
    comment: str  # what starts one; JSON has none
    line: str
    escape: Callable[[str], str]
    names: str = ""  # a pattern, unless a name is in quotes and may be any text
    preamble: str = ""

    def check_names(self, names: list[str]) -> None:
        seen: dict[str, str] = {}
        for name in names if self.names else ():
            if not re.fullmatch(self.names, name, re.ASCII):
                raise InputError(
                    f"{self.title} cannot hold the name {quoted(name)}. Use letters, digits and"
                    " hyphens, as in banker-edge."
                )
            if (twin := seen.setdefault(name.lower(), name)) != name and self.title != "LaTeX":
                raise InputError(f"{self.title} takes {twin!r} and {name!r} as one. Rename one.")

    def entries(self, figures: Mapping[str, str]) -> dict[str, str]:
        """Spell each name and each text as the file does."""
        spell = str if self.names else _as_json
        return {spell(name): self.escape(text) for name, text in figures.items()}

    def entries_in(self, text: str) -> dict[str, str] | None:
        """Read back what `entries` gave. None means that the file holds other text too."""
        if not self.comment:
            try:
                found = json.loads(text)
            except (ValueError, RecursionError):
                return None
            is_flat = isinstance(found, dict) and all(type(each) is str for each in found.values())
            return self.entries(found) if is_flat else None
        name = self.names or r'"(?:[^"\\]|\\.)*"'
        line = re.escape(self.line).replace("TEXT", "(.*)").replace("NAME", f"({name})")
        notice, _, body = text.partition("\n")
        others = re.sub(f"(?m)^{line}$", "", body.removeprefix(self.preamble))
        is_ours = notice.startswith(f"{self.comment} {_NOTICE}") and not others.strip()
        return dict(re.findall(f"(?m)^{line}$", body)) if is_ours else None

    def file_text(self, entries: Mapping[str, str]) -> str:
        before, between, after = re.split("NAME|TEXT", self.line)
        lines = [f"{before}{name}{between}{text}{after}" for name, text in entries.items()]
        if not self.comment:
            return "{\n" + ",\n".join(lines) + "\n}\n"
        notice = f"{self.comment} {_NOTICE} {__version__}. To change it, run baccarat-odds cite.\n"
        return notice + self.preamble + "\n".join(lines) + "\n"


_WORDS = r"[A-Za-z0-9][\w.:+-]*"
_YAML = Language("YAML", "#", "NAME: TEXT", _as_json)
LANGUAGES = {
    ".tex": Language(
        "LaTeX",
        "%",
        r"\expandafter\gdef\csname odds:NAME\endcsname{TEXT}%",
        as_latex.escaped,
        _WORDS,
        _ODDS_COMMAND,
    ),
    ".rst": Language(
        "reStructuredText",
        "..",
        ".. |NAME| replace:: TEXT",
        partial(_MARKUP.sub, r"\\\g<0>"),
        _WORDS,
        "\n",
    ),
    ".adoc": Language("AsciiDoc", "//", ":NAME: TEXT", _for_asciidoc, r"\w[\w-]*"),
    ".json": Language("JSON", "", "  NAME: TEXT", _as_json),
    ".yml": _YAML,
    ".yaml": _YAML,
}


def language_of(output: Source) -> Language:
    if extension(output) not in LANGUAGES:
        raise InputError.phrased(
            "{output}: {} is not a figure file's name. End it in {}.",
            quoted(shown_name(output)),
            listed(LANGUAGES, "or"),
        )
    return LANGUAGES[extension(output)]


def commands_in(text: str) -> dict[str, str]:
    """Read the list of figures: each name, with the command that gives its figure."""
    fields = parse_toml(text)
    if not isinstance(commands := fields.get("figures"), dict) or not commands:
        raise InputError(
            'it lists no figures. Write [figures], and under it edge = "--value banker.house_edge".'
        )
    check_keys(fields, ("format", "figures"))
    for name, command in commands.items():
        with located(f"figure {quoted(name)}"):
            if not name or plain_text(name, "the name") != name:
                raise InputError("the name is empty, or has stray white space. Correct it.")
            if not isinstance(command, str):
                raise InputError("put its command in quotes, and its name too if that has a dot.")
    return {name: line.strip().removeprefix(PROGRAM).strip() for name, line in commands.items()}

"""A page for each bet of the catalog, drawn as its section of a math report is, and their index."""

import re
from concurrent.futures import Executor
from contextlib import suppress
from html import escape
from typing import NamedTuple
from urllib.parse import urlencode
from xml.etree.ElementTree import tostring

from layout import SITE, TERMS, link_to, write_page
from stored import MAIN_GAME

from exact_odds import LimitError, proof
from exact_odds.bets.bet import Bet
from exact_odds.catalog import every_bet, game_names, load_bet, load_game
from exact_odds.document import Heading, shown
from exact_odds.document.analysis import analysis_of, bet_pays
from exact_odds.document.assumed import assumed_facts
from exact_odds.document.figures import Fine, Style
from exact_odds.pricing.assumptions import assume
from exact_odds.questions import load_question
from exact_odds.questions.report import ContentOptions
from exact_odds.questions.report.bet_section import bet_parts
from exact_odds.questions.report.dossier import Dossier
from exact_odds.questions.report.page import elements_of
from exact_odds.questions.report.parts import Code, Part
from exact_odds.wording import counted, listed

EXAMPLE_JACKPOT = 50_000
_STYLE = Style()


class Entry(NamedTuple):
    """A bet's row in the index."""

    group: str
    path: str
    names: tuple[str, ...]  # the usual one first
    key: str
    pays: str
    edge: str


def _anchor(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower()).strip("-")


def _html(part: Part) -> str:
    if isinstance(part, Heading):
        return f'<h2 id="{_anchor(part.text)}">{escape(part.text)}</h2>'
    drawn = "".join(tostring(each, "unicode", method="html") for each in elements_of(part, _STYLE))
    drawn = drawn.replace("<figure>", '<figure class="scroll" tabindex="0">')
    if isinstance(part, str):
        return re.sub(r"https://[^\s<;,]*[^\s<;,.)]", r'<a href="\g<0>">\g<0></a>', drawn)
    return drawn


def _rules_for(game: str, bet: Bet) -> dict[str, str]:
    rules = {
        "game": None if game == MAIN_GAME else game,
        "tableau": bet.tableau,
        "jackpot": str(EXAMPLE_JACKPOT) if bet.has_jackpot else None,
    }
    return {keyword: value for keyword, value in rules.items() if value}


def _proof(path: str, key: str, rules: dict[str, str]) -> str:
    """Write the bet's proof script, and link to it, or else say why it has none."""
    script = SITE / path.replace(".html", ".py")
    script.parent.mkdir(parents=True, exist_ok=True)
    with suppress(LimitError):
        proof(bets=key, output=script, **rules)
        return f'<a href="{script.name}" download>Download its proof, a short Python script</a>'
    return "It has too many deals for a proof script."


def write_bet(game_name: str, key: str) -> Entry:
    game = load_game(game_name)
    bet = load_bet(key, game=game)
    rules = _rules_for(game_name, bet)
    path = f"bets/{key}.html" if game_name == MAIN_GAME else f"bets/{game_name}/{key}.html"
    options = ContentOptions(bets=key, **rules)
    dossier = Dossier(analysis_of(assume(options)), options.confidence, options)
    analysis = dossier.analysis
    tiles, *sections = bet_parts(key, dossier, _STYLE)
    command = load_question("paytable").command_line({"bets": key, **rules})
    parts: list[Part] = [
        Heading("The rule"),
        *filter(None, [bet.tableau and analysis.assumptions.tableau.rule]),
        *sections,
        Heading("Assumptions"),
        shown(assumed_facts(analysis.assumptions)),
        Code(command),
    ]
    title = bet.name if game_name == MAIN_GAME else f"{bet.name}, in {game.name}"
    also = f"Also called {listed(bet.other_names, 'or')}. " if bet.other_names else ""
    meter = f", and a jackpot of {EXAMPLE_JACKPOT:,} as an example" if "jackpot" in rules else ""
    basis = f"{also}These figures are for {counted(game.decks, 'fresh deck')}{meter}. {TERMS}"
    calculator = f"{link_to('index.html', path)}#{urlencode(rules | {'pins': key, 'open': key})}"
    body = [
        f"<h1>{escape(title)}</h1>",
        f'<p class="quiet">{escape(basis)}</p>',
        _html(tiles),
        f'<p class="actions"><a class="button" href="{escape(calculator)}">Open it in the'
        f" calculator</a> {_proof(path, key, rules)}</p>",
        *map(_html, parts),
    ]
    edge = _STYLE.text(Fine(analysis.bets[key].house_edge))
    write_page(path, title, "\n".join(body), f"{title}: a house edge of {edge}. {bet.rule or ''}")
    group = (bet.family or "") if game_name == MAIN_GAME else game.name
    pays = _STYLE.text(bet_pays(key, analysis))
    edge += "*" * ("jackpot" in rules)
    return Entry(group, path, (bet.name, *bet.other_names), key, pays, edge)


def _row(entry: Entry) -> str:
    name, *others = map(escape, entry.names)
    searched = [*entry.names, entry.key, f"{entry.group} {entry.names[0]}"]
    also = f' <span class="quiet">also {", ".join(others)}</span>' if others else ""
    return (
        f'<tr data-names="{escape("|".join(searched))}">'
        f'<td><a href="{link_to(entry.path, "bets/index.html")}">{name}</a>{also}</td>'
        f'<td class="number phrase">{escape(entry.pays)}</td>'
        f'<td class="number">{entry.edge}</td></tr>'
    )


def write_all(workers: Executor) -> None:
    bets = [(game, key) for game in game_names() for key in every_bet(load_game(game))]
    groups: dict[str, list[Entry]] = {}
    for entry in workers.map(write_bet, *zip(*bets, strict=True)):
        groups.setdefault(entry.group, []).append(entry)
    body = [
        "<h1>Every bet, and its house edge</h1>",
        f"<p>{TERMS} Each edge is exact, for the bet's usual payouts and its game's usual shoe,"
        " which for baccarat is eight decks. An edge marked * is for a jackpot of"
        f" {EXAMPLE_JACKPOT:,}, as an example.</p>",
        '<label class="field" hidden>Find a bet by any of its names'
        '<input id="find" type="search" placeholder="such as Small 6" autocomplete="off"></label>',
        '<p id="found" class="hint" role="status"></p>',
    ]
    head = '<th>Bet</th><th class="number">Pays</th><th class="number">House edge</th>'
    for group, entries in groups.items():
        rows = "\n".join(map(_row, entries))
        body.append(
            f'<section><h2 id="{_anchor(group)}">{escape(group)}</h2>\n<table class="index">'
            f"<thead><tr>{head}</tr></thead><tbody>\n{rows}</tbody></table></section>"
        )
    write_page("bets/index.html", "Every bet, and its house edge", "\n".join(body))

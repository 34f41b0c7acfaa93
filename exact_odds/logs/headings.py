"""Lists the roles that a log's columns can have, and recognizes the headings that suggest each."""

import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache
from importlib.resources import files

from exact_odds.errors import InputError, about
from exact_odds.game.game import HANDS, OUTCOMES
from exact_odds.reading.tables import words_of
from exact_odds.wording import quoted, suggestion

_LETTERS = {outcome[0]: outcome for outcome in OUTCOMES} | {"e": "tie"}  # empate
_FILLER = {"hand", "bet", "game", "natural", "result", "outcome"}
_LONGEST_CELL = 200
AMOUNTS = ("profit", "returned", "winnings", "payout")  # a payout is any one of the other three
BALANCES = ("balance", "balance_before")
IDS = ("coup", "shoe", "table", "seat", "list")
FLAGS = ("player_wins", "banker_wins", "tie")
ROLES = (
    *(hand + part for hand in HANDS for part in ("", "_1", "_2", "_3", "_total")),
    *("cards", "winner", *FLAGS, "winners", *IDS[:-1], "time"),
    *("bet", "stake", "coups", "commission", *AMOUNTS, *BALANCES, "deposit", "struck"),
)
STAKE_ON = "stake on "  # starts the role of a column that holds the stakes on one bet
PAYOUT_ON = "payout on "

Columns = str | Iterable[str] | Mapping[str, str]

_SIDES = {"player": "(?:players?|punto|ply|p)", "banker": "(?:bankers?|ban[ck]o|bank|dealer|bnk|b)"}
_ORDINALS = {"_0": "0", "_1": "1|1st|first|one", "_2": "2|2nd|second|two"}
_ORDINALS["_3"] = "3|3rd|third|three|draw|drawn|hit|extra"
# The best heading for a role is the one that matches earliest.
_OF_A_HAND = [
    ("", "(?:final|hand)?(?:cards|cardids)"),
    ("", "(?:final)?hands?"),
    *((part, f"(?:cards?|c|hand)?(?:{nth})(?:card)?(?:rank)?") for part, nth in _ORDINALS.items()),
    *((part, f"(?:card|c)?(?:{nth})(?:card)?val(?:ue)?") for part, nth in _ORDINALS.items()),
    ("_total", "(?:final)?(?:hand|cards?)?(?:totals?|tot|scores?|points?|pts|value|val|sum|final)"),
    ("", "(?:card)?"),
]
_ID = "(?:id|no|nr|num|number|index)?"
_PERSON = "bettor|user|customer|patron|member|guest|client|punter|gambler"
_BALANCE = "(?:balance|bankroll|wallet|credits?|funds)"
_COUP = "coup|round|hand|game"
_SIZE = "(?:amount|amt|size|value)"
_PROFIT = "(?:profit(?:loss)?|pnl|pl|winloss|gain)"
_PATTERNS = [
    *(
        (hand + part, f"{side}{pattern}|{pattern}(?:of)?{side}")
        for part, pattern in _OF_A_HAND
        for hand, side in _SIDES.items()
    ),
    *((f"{h}_{n}", f"card{side}{n}") for h, side in _SIDES.items() for n in "123"),
    *((f"{hand}_wins", f"(?:is)?{side}(?:wins?|won)") for hand, side in _SIDES.items()),
    ("tie", "(?:is)?tied?"),
    ("winner", f"(?:{_COUP}|current)?winner(?:name|side)?|winning(?:hand|side)|whowon|wonby"),
    ("winner", f"(?:{_COUP}|actual|final|next)?(?:outcome|result|decision)|wins?"),
    ("winner", "res|actual|winside"),
    ("coup", f"(?:coup|round){_ID}"),
    ("coup", f"hand{_ID}"),
    ("coup", "game(?:id|no|nr|num|number|index)"),
    ("coup", "game"),
    ("shoe", f"(?:shoe|sabot){_ID}"),
    ("table", f"(?:table|run|sim(?:ulation)?|session|trial){_ID}|tablename"),
    ("seat", f"(?:seat|account|strategy|{_PERSON}){_ID}|(?:player|{_PERSON})(?:id|name)"),
    ("bet", "(?:bet|wager)s?(?:type|on|side|name|kind|spot|choice|placed|code)"),
    ("bet", "bets?|wager|side|selection|choice|pick"),
    ("stake", f"stake[ds]?|(?:stake|bet|wager){_SIZE}|amount(?:staked|bet|wagered)"),
    ("stake", "bet|wager(?:ed)?|amount|units"),
    ("profit", f"(?:net)?{_PROFIT}|net(?:win|result|amount|winnings)?"),
    ("returned", "(?:amount|total|gross)?return(?:ed|s)?(?:amount)?"),
    ("payout", "(?:amount|total)?(?:payout|payoff|paid(?:out)?|winnings|win|won)(?:amount)?"),
    ("payout", "result|outcome|(?:balance)?(?:change|delta)"),
    ("deposit", "deposit(?:s|ed)?(?:amount)?"),
    ("struck", "struck(?:cards)?"),
    ("list", "jsonlist"),
    ("coups", "coups|hands|rounds"),
    ("time", "(?:date)?time(?:stamp)?|ts|when|(?:created|dealt|played|settled)(?:at|on)"),
    ("time", "date|day"),
    ("commission", "commission(?:paid|amount)?"),
    ("balance", f"(?:new|final|closing|end(?:ing)?){_BALANCE}|{_BALANCE}(?:after|end)"),
    ("balance", f"(?:current|running)?{_BALANCE}"),
    ("balance_before", f"(?:old|prev(?:ious)?|opening)?{_BALANCE}before|(?:old|prev){_BALANCE}"),
]
_PER_BET = {
    STAKE_ON: "bets?|stakes?|wagers?|amount",
    PAYOUT_ON: "payouts?|profit|net|return(?:ed)?",
}
_UNIT_SUFFIX = re.compile("(?<=.)(?:in)?(?:cents|chips|units|usd|eur|gbp)$")


def _unaccented(text: str) -> str:
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare)


@cache
def meanings() -> dict[str, str]:
    """Map each word in sides.toml to the English word that it is listed under."""
    table = tomllib.loads(files(__package__).joinpath("sides.toml").read_text("utf-8"))
    table |= table.pop("headings")
    return {_unaccented(word): key for key, words in table.items() for word in words}


@cache
def _unspaced() -> re.Pattern[str]:
    """Compile a pattern for the known words of scripts that use no spaces, longest first."""
    words = sorted((word for word in meanings() if not word.isascii()), key=len, reverse=True)
    return re.compile(f"({'|'.join(words)})")


@lru_cache(maxsize=4_096)
def _words(cell: str) -> list[str]:
    """Split a cell into words, and put those that sides.toml knows into English."""
    words = words_of(_unspaced().sub(r" \1 ", _unaccented(cell[:_LONGEST_CELL])))
    split = re.sub(r"(?<=\S)(?=wins?(?!\S))", " ", " ".join(words))  # as in BANKERWIN
    return [meanings().get(word, word) for word in split.split()]


@lru_cache(maxsize=4_096)
def side_named(cell: str) -> str | None:
    """Return the outcome that a cell names, if it says nothing else: "Player Pair" gives None."""
    words = _words(cell.rstrip(". ").rpartition(".")[2])
    match [word for word in words if word not in (*_FILLER, "wins")]:
        case [word]:
            return word if word in OUTCOMES else _LETTERS.get(word)
    return None


def winner_named(cell: str) -> str | None:
    """Return the winner that a cell names, even in a phrase like "Banker wins 7 to 5", or None."""
    if side := side_named(cell):
        return side
    words = _words(cell)
    if "push" in words and not {*OUTCOMES} & {*words}:
        return "tie"
    if "loses" in words:
        return None
    around = zip(["", *words], words, [*words[1:], ""], strict=False)
    named = [(before, w, after) for before, w, after in around if w in OUTCOMES and after != "pair"]
    for chosen in (
        {side for _, side, _ in named},
        {side for _, side, after in named if after == "wins"},
        {side for before, side, _ in named if before == "wins" or side == "tie"},
    ):
        if len(chosen) == 1:
            return chosen.pop()
    return None


@lru_cache(maxsize=4_096)
def compact(heading: str) -> str:
    return "".join(words_of(heading))


def meaning_of(cell: str) -> str:
    """Translate a one-word cell by sides.toml, as "won" to "wins", or else just compact it."""
    return meanings().get(compact(cell), compact(cell))


def is_money(role: str) -> bool:
    is_for_one_bet = role.startswith((STAKE_ON, PAYOUT_ON))
    return is_for_one_bet or role in ("stake", "commission", "deposit", *AMOUNTS, *BALANCES)


def _for_one_bet(name: str, bets: Mapping[str, str]) -> list[tuple[int, str]]:
    for role, words in _PER_BET.items():
        for pattern in (f"(.+?)(?:{words})(?:amount)?", f"(?:{words})(?:on)?(.+)"):
            if (found := re.fullmatch(pattern, name)) and found[1] in bets:
                return [(len(_PATTERNS), role + bets[found[1]])]
    return []


@lru_cache(maxsize=4_096)
def _by_pattern(name: str) -> list[tuple[int, str]]:
    return [(at, role) for at, (role, form) in enumerate(_PATTERNS) if re.fullmatch(form, name)]


def _of_the_bettor(name: str) -> list[tuple[int, str]]:
    """Rank a heading's roles as if "player" meant the customer, as it may in player_wager."""
    roles = _by_pattern(re.sub("^(?:player|user|customer|my|your)s?", "", name))
    return [(len(_PATTERNS) + 1 + at, r) for at, r in roles if r == "bet" or is_money(r)]


def matches(heading: str, bets: Mapping[str, str] = {}) -> list[tuple[int, str]]:
    """List (rank, role) for each role that a heading or JSON key could have, best first."""
    steps = re.sub(r"\(\D*\)|\[\D*\]", "", heading[:200]).split(".")
    for start in range(len(steps)):
        ending = " ".join(steps[start:])
        in_english = compact(ending) if ending.isascii() else "".join(_words(ending))
        name = _UNIT_SUFFIX.sub("", in_english)
        if found := _by_pattern(name) or _for_one_bet(name, bets) + _of_the_bettor(name):
            return found
    return []


def could_be(heading: str, role: str) -> bool:
    return any(role == matched for _, matched in matches(heading))


def role_named(name: str, bets: Mapping[str, str] = {}) -> str:
    """Return the role that a user means by its name or by a usual heading, or raise an error."""
    role = "_".join(words_of(name))
    if role in ROLES or (role := next((usual for _, usual in matches(name, bets)), "")):
        return role
    raise InputError(f"there is no role {quoted(name)}. {suggestion(name, ROLES)}")


def read_choices(
    columns: Columns | None, usual: Callable[[str], str] = str, bets: Mapping[str, str] = {}
) -> dict[str, str]:
    """Read the user's ROLE=HEADING pairs. An empty heading leaves the role unused."""
    if isinstance(columns, Mapping):
        columns = [f"{role}={heading}" for role, heading in columns.items()]
    choices: dict[str, str] = {}
    for pair in [columns] if isinstance(columns, str) else columns or ():
        name, equals, heading = (part.strip() for part in str(pair).partition("="))
        with about("columns"):
            if not equals:
                fix = "Write one like player=Punto."
                raise InputError(f"{quoted(pair)} is not ROLE=HEADING. {fix}")
            if choices.setdefault(role := role_named(usual(name), bets), heading) != heading:
                raise InputError(f"{role} is given two headings. Keep one.")
    return choices

"""Turns the options of a question into everything that its figures rest on."""

from collections.abc import Container, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, cast

from exact_odds.bets.bet import NOT_OFFERED, Bet
from exact_odds.bets.condition import Condition, parse_condition, vocabulary_of
from exact_odds.bets.expression import TRUE, require_detail, require_known
from exact_odds.bets.facts import Vocabulary
from exact_odds.bets.settlement import Terms
from exact_odds.catalog import (
    BetSource,
    bet_names,
    catalog_bets,
    catalog_tableau,
    key_of,
    keys_named,
    load_bet,
    of_another_game,
)
from exact_odds.engine import Coups, joint
from exact_odds.errors import InputError, NoEffectWarning, about, blaming, located, warn
from exact_odds.game.cards import BY_CARD, Card, Detail, finest
from exact_odds.game.game import HANDS, NO_CARDS, PUNTO_BANCO, Coup, Game
from exact_odds.game.shoe import DRAW_SIZE, Shoe, draws, without
from exact_odds.game.tableau import Tableau
from exact_odds.options import Options, as_list
from exact_odds.options.shared import BetOption, Bets, OddsOptions, RuleOptions, ShoeOptions
from exact_odds.pricing.paytables import repriced
from exact_odds.reading.cards import read_start
from exact_odds.reading.files import names_a_file
from exact_odds.reading.shoes import load_shoe
from exact_odds.reading.toml_files import plain_text
from exact_odds.wording import Phrase, listed, listed_phrases, named, quoted

_MOST_NAMED = 6
_BETS_REACHED = {  # by each option: those with this property
    "tie_pays": "follows_tie_pays",
    "commission": "takes_commission",
    "jackpot": "has_jackpot",
    "meter_seed": "has_jackpot",
    "contribution": "has_jackpot",
    "seats": "has_envy",
}


class Assumptions(NamedTuple):
    """Everything that a result rests on: the shoe, the rules, the bets and their terms."""

    shoe: Shoe  # after `removed`
    full_shoe: Shoe
    removed: Mapping[Card, int]
    tableau: Tableau
    bets: Mapping[str, Bet]
    terms: Terms
    given: Condition | None
    start: Coup
    wagers: Mapping[str, Fraction] = {}  # where each bet has its own stake
    game: Game = PUNTO_BANCO  # only that one has a use for the tableau

    @property
    def vocabulary(self) -> Vocabulary:
        return vocabulary_of(self.game)

    def shown_ways(self, ways: int) -> int | None:
        """Convert ways of six cards to ways of as many as the game uses; None if infinite."""
        if self.shoe.infinite:
            return None
        used = self.game.most_cards
        return ways // draws(self.shoe, DRAW_SIZE - used, after=used)

    def terms_for(self, key: str) -> Terms:
        return self.terms._replace(stake=self.wagers[key]) if self.wagers else self.terms

    @property
    def coups(self) -> Coups:
        return Coups(self.tableau, self.given.expression if self.given else TRUE, self.start)


def assume(options: Options, *, shoe: Shoe | None = None, in_money: bool = False) -> Assumptions:
    """Read the shoe, the rules and the chosen bets, which are the main ones by default.

    A question that answers `in_money` has a use for a stake even where no win is rounded.
    """
    check_stake_for_chips(options)
    assumptions = assume_coups(options, shoe)
    bets = chosen_bets(options, assumptions)
    terms = assumptions.terms
    is_idle = terms.stake and not (in_money or terms.chip or terms.max_win)
    if is_idle and not any(bet.pays_amounts for bet in bets.values()):
        raise InputError.phrased(
            "{stake} needs {chip} here: these figures are per unit staked, so a stake matters"
            " only if wins are rounded, as in {stake:10} {chip:0.25}."
        )
    return with_bets(assumptions, bets, options)


def assume_coups(options: Options, shoe: Shoe | None = None) -> Assumptions:
    """Read everything but the bets. A question that has its own `shoe` passes it in."""
    asked = options.seen_as(OddsOptions)
    game, tableau = asked.game, chosen_tableau(asked)
    full_shoe = shoe or chosen_shoe(asked, game)
    with about("remove"):
        left = without(full_shoe, asked.remove) if asked.remove else full_shoe
    if not game.draws:
        with located(f"cannot rank the hands of {game.name}"):
            require_detail(vocabulary_of(game).outcome, left.detail)
    given, start = None, NO_CARDS
    if asked.given is not None:
        with about("given"):
            given = parse_condition(asked.given, game)
            require_detail(given.expression, left.detail)
    if "player" in asked or "banker" in asked:
        start = read_start(asked.player, asked.banker, left, tableau)
    terms = chosen_terms(asked, game)
    return Assumptions(left, full_shoe, asked.remove, tableau, {}, terms, given, start, game=game)


def chosen_bets(
    options: Options,
    assumptions: Assumptions,
    usual: Sequence[str] = (),
    beside: Mapping[str, Bet] = {},
) -> dict[str, Bet]:
    """The bets that the options name; or else the `usual` ones, or the main ones."""
    chosen, game = options.seen_as(BetOption).bets, assumptions.game
    with blaming("bets"):
        sources = (usual or game.outcomes) if chosen is None else chosen
        bets = read_bets(sources, game, assumptions.shoe.detail)
    return repriced(bets, options, beside)


def with_bets(
    assumptions: Assumptions,
    bets: Mapping[str, Bet],
    options: Options,
    beside: Mapping[str, Bet] = {},
    wins_vary: bool = False,
) -> Assumptions:
    """Add bets, and check that they, and any others `beside` them, can be played.

    If the question makes `wins_vary`, by other stakes or payouts, it judges a cap on them itself.
    """
    game, tableau = assumptions.game, assumptions.tableau
    terms = with_mean_meter(assumptions.terms, {**beside, **bets}, assumptions.full_shoe, tableau)
    for key, bet in [*bets.items(), *beside.items()]:
        check_playable(key, bet, tableau, terms, game)
    for keyword in options_without_effect(options, [*bets.values(), *beside.values()]):
        which = listed(bets, "or") if len(bets) <= _MOST_NAMED else f"these {len(bets)} bets"
        warn(Phrase("{} has no effect on {}.", named(keyword), which), NoEffectWarning)
    assumptions = assumptions._replace(bets=bets, terms=terms)
    if not (beside or wins_vary):
        warn_of_an_idle_cap(assumptions, (is_capped(key, assumptions) for key in bets))
    return assumptions


def warn_of_an_idle_cap(assumptions: Assumptions, are_capped: Iterable[bool]) -> None:
    if assumptions.terms.max_win and not any(are_capped):
        has_a_stake = assumptions.wagers or assumptions.terms.stake
        stake = Phrase("" if has_a_stake else " on a {stake} of 1")
        warn(Phrase("{max_win} has no effect: no win{} is so large.", stake), NoEffectWarning)


def is_capped(key: str, assumptions: Assumptions, stakes: int = 1) -> bool:
    """Whether the largest win allowed could cut a win of so many stakes on this bet."""
    bet, terms = assumptions.bets[key], assumptions.terms_for(key)
    terms = terms._replace(stake=stakes * (terms.stake or Fraction(1)))
    is_cut = terms.payouts(bet) != terms._replace(max_win=None).payouts(bet)
    return bool(terms.max_win and (is_cut or bet.multipliers))


def chosen_tableau(options: RuleOptions) -> Tableau:
    """Return the chosen drawing rules. A game without draws refuses the options that need them."""
    for keyword in ("tableau", *HANDS):
        if keyword in options and not options.game.draws:
            fix = "Drop it." if keyword == "tableau" else Phrase("Name the cards with {given}.")
            cause = f"is for punto banco, and in {options.game.name} no hand draws"
            raise InputError.phrased("{} {}. {}", named(keyword), cause, fix)
    return options.tableau or catalog_tableau("standard")


def chosen_shoe(options: ShoeOptions, game: Game) -> Shoe:
    """The whole shoe, before any cards are removed."""
    if "shoe" in options and "decks" in options:
        raise InputError.phrased(
            "{decks} and {shoe} each give the whole shoe. Keep one, or use {remove}."
        )
    shoe = (options.decks or Shoe.from_decks(game.decks)) if options.shoe is None else options.shoe
    with blaming("sheet" if isinstance(shoe, Shoe) else "shoe"):
        return load_shoe(shoe, sheet=options.sheet)


def chosen_terms(options: Options, game: Game) -> Terms:
    """Read the `Terms` from the options. Tie's payout and the commission default to the game's."""
    given = {keyword: getattr(options, keyword) for keyword in Terms._fields if keyword in options}
    if "rounding" in given and "chip" not in given:
        raise InputError.phrased(
            "{rounding} needs {chip}, the smallest amount that the table pays."
        )
    of_meter = given.keys() & {"meter_seed", "contribution", "jackpot"}
    if of_meter not in (set(), {"jackpot"}, {"meter_seed", "contribution"}):
        raise InputError.phrased(
            "give both {meter_seed} and {contribution}, or {jackpot} in their place."
        )
    if "max_win" in given and "meter_seed" in given:
        raise InputError.phrased(
            "{max_win} changes what a meter pays out, and so its mean. Give {jackpot} in place of"
            " {meter_seed}."
        )
    return Terms(game.tie_pays, game.commission)._replace(**given)


def check_stake_for_chips(options: Options) -> None:
    """Refuse to round wins where no wager or log gives a stake, and no option does either."""
    present = [named(keyword) for keyword in ("chip", "rounding") if keyword in options]
    absent = [named(keyword) for keyword in ("stake", "chip") if keyword not in options]
    if present and absent:
        raise InputError.phrased(
            "{} needs {}: the win on a stake is rounded to whole chips, as in {stake:10}"
            " {chip:0.25}.",
            present[0],
            listed_phrases(absent),
        )


def options_without_effect(chosen: Container[str], bets: Sequence[Bet]) -> list[str]:
    return [
        key
        for key, trait in _BETS_REACHED.items()
        if key in chosen and not any(getattr(bet, trait) for bet in bets)
    ]


def check_playable(key: str, bet: Bet, tableau: Tableau, terms: Terms, game: Game) -> None:
    if bet.game != game:
        raise of_another_game(key, bet.game, game)
    if bet.tableau and not game.draws:
        raise of_another_game(key, PUNTO_BANCO, game)
    if terms.jackpot is None and bet.has_jackpot:
        raise InputError.phrased(
            "{} pays from a jackpot. Give its meter with {jackpot:AMOUNT}.", key
        )
    if bet.tableau:
        with located(f"{key}, tableau"):
            own = catalog_tableau(bet.tableau)
        if tableau._replace(name=own.name, rule=own.rule, source=own.source) != own:
            raise InputError.phrased(
                "{} belongs to another tableau. Add {tableau:{}}, or delete the tableau line from a"
                " copy of the bet.",
                key,
                bet.tableau,
            )


def keyed(source: BetSource, game: Game = PUNTO_BANCO) -> tuple[str, BetSource]:
    if isinstance(source, Bet | Mapping):
        return (bet := load_bet(source, game=game)).name, bet
    key, equals, rest = source.partition("=") if isinstance(source, str) else ("", "", "")
    if equals and not {"/", "\\"} & set(key):
        return key, rest.strip()
    return key_of(source), source


def read_bets(sources: Bets, game: Game, detail: Detail = BY_CARD) -> dict[str, Bet]:
    """Load each bet, and refuse one that needs more `detail` of the cards than the shoe knows."""
    are_names = isinstance(sources, list | tuple) and all(type(each) is str for each in sources)
    if are_names and (known := _catalog_bets(tuple(cast(list[str], sources)), detail, game)):
        return dict(known)
    return _read_bets(sources, game, detail)


@lru_cache(maxsize=16)
def _catalog_bets(names: tuple[str, ...], detail: Detail, game: Game) -> dict[str, Bet] | None:
    """Load catalog bets once for all shoes. None if a name is unknown or needs more detail."""
    if not {*names} <= {*bet_names(all=True, game=game)}:
        return None
    bets = {name: load_bet(name, game=game) for name in names}
    return None if any(detail.lacks(bet.detail_needed) for bet in bets.values()) else bets


def _read_bets(sources: Bets, game: Game, detail: Detail) -> dict[str, Bet]:
    if isinstance(sources, Mapping) and isinstance(sources.get("line"), list | tuple):
        pairs = [keyed(sources, game)]  # one bet, shaped like its file
    elif isinstance(sources, Mapping):
        pairs = list(sources.items())
    else:
        pairs = [keyed(source, game) for source in as_list(sources)]
    bets: dict[str, Bet] = {}

    def add(key: str, bet: Bet) -> None:
        if bets.setdefault(key, bet) is not bet and bets[key] != bet:
            raise InputError.phrased(
                "{bets}: two bets have the key {}. Give one its own, with KEY=FILE.", quoted(key)
            )

    for written_key, source in pairs:
        if several := _several_bets(source, game, detail):
            if written_key != key_of(str(source)):
                raise InputError(
                    f"{quoted(source)} is several bets, so it takes no key. Drop that."
                )
            for name, bet in several.items():
                add(name, bet)
            continue
        if not (key := plain_text(written_key, "a bet's key")):
            raise InputError.phrased("{bets}: the name is empty. Write NAME, FILE or KEY=FILE.")
        add(key, load_bet(source, game=game))
        with located(f"cannot price {key}"):
            require_known(bets[key].detail_needed, detail)
    if not bets:
        raise InputError("no bet is chosen. Name at least one.")
    return bets


def _several_bets(source: BetSource, game: Game, detail: Detail) -> dict[str, Bet]:
    """Load "all", a family or the bets that share a name, less any that the shoe cannot price."""
    if not isinstance(source, str) or names_a_file(source) or not source.strip():
        return {}
    if key_of(source) == "all":
        catalog = catalog_bets(game)
    elif len(keys := keys_named(source, game)) > 1:
        catalog = {key: load_bet(key, game=game) for key in keys}
    else:
        return {}
    lacking = {name: detail.lacks(bet.detail_needed) for name, bet in catalog.items()}
    if all(lacking.values()):
        with located(f"cannot price {source}"):
            require_known(finest(bet.detail_needed for bet in catalog.values()), detail)
    if left_out := [f"{name} (needs {what})" for name, what in lacking.items() if what]:
        warn(f"left out, since the shoe cannot price them: {listed(left_out)}.")
    return {name: bet for name, bet in catalog.items() if not lacking[name]}


class Meter(NamedTuple):
    """How a jackpot meter is drained, on average for each bet placed."""

    paid_out: Fraction  # the share of the meter, on average
    starts_again: Fraction  # the chance of a line that takes it all

    def mean(self, seed: Fraction, fed: Fraction) -> Fraction:
        """The meter's long-run mean when each bet adds `fed` to it: what goes in must come out."""
        return (self.starts_again * seed + fed) / self.paid_out


def meter_of(key: str, bet: Bet, shoe: Shoe, tableau: Tableau) -> Meter:
    ways = joint([bet.selector], shoe, Coups(tableau))
    placed = sum(ways.values()) - ways.get((NOT_OFFERED,), 0)
    chances = [Fraction(ways.get((at,), 0), placed or 1) for at in range(len(bet.lines))]
    shares = [(line.jackpot, chance) for line, chance in zip(bet.lines, chances, strict=True)]
    if not (paid_out := sum(part * chance for part, chance in shares)):
        raise InputError.phrased(
            "{} never pays from its meter here, so that has no mean. Give {jackpot}.", key
        )
    return Meter(paid_out, sum((chance for part, chance in shares if part == 1), Fraction(0)))


def with_mean_meter(terms: Terms, bets: Mapping[str, Bet], shoe: Shoe, tableau: Tableau) -> Terms:
    """Set the jackpot to its long-run mean, if the terms say how its meter is fed."""
    if terms.meter_seed is None or terms.contribution is None:
        return terms
    if not (fed := [key for key, bet in bets.items() if bet.has_jackpot]):
        return terms
    if fed[1:]:
        raise InputError.phrased(
            "{} each have their own meter. With {meter_seed}, price one at a time.", listed(fed)
        )
    meter = meter_of(fed[0], bets[fed[0]], shoe, tableau)
    contributed = terms.contribution * (terms.stake or 1)
    return terms._replace(jackpot=meter.mean(terms.meter_seed, contributed))

"""What record.py asks, by kind of answer. The test reads its cases from the recording."""

VALUES = "'0=30 1=8 2=7 3=9 4=4 5=5 6=3 7=4 8=12 9=11'"
RANKS = "'A=5 2=3 3=4 4=6 5=2 6=4 7=7 8=1 9=3 10=4 J=2 Q=5 K=3'"
SUITED = "suited.csv"
TAGS = "'4=-1 5=-1 6=-1 7=-1 8=2 9=2'"
SIDE_BETS = """
    banker-dragon-bonus banker-ez banker-majestic-match banker-natural-8 banker-natural-9
    banker-pair banker-super-6 big-tiger big blazing-7s contrast-bonus cover-all dragon-7
    either-pair heavenly-9 lucky-6 lucky-7 lucky-match lucky-nines panda-8 perfect-pair
    player-dragon-bonus player-majestic-match player-natural-8 player-natural-9 player-pair
    small-tiger small super-lucky-7 tie-0 tie-1 tie-2 tie-3 tie-4 tie-5 tie-6 tie-7 tie-8 tie-9
    tiger-pair tiger-tie
"""
SHOE_FILES = """
    columns.csv row.tsv grid.csv grid-by-suit.txt suited.csv mapping.json mapping.toml labelled.txt
    windows.csv utf-16.txt records.json shoe.xlsx
"""


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


SHOWING = lines("""
    --player 9h
    --banker K
    --player 0
    --player 5h --banker 5h
    --player 'K Kh'
    --player '0 Kd' --banker 0
    --player '2h 3h' --banker '4s'
    --player '2 3' --banker 'K 4'
    --player 'Ah 4h' --banker 'Qs 0'
    --player 'Ah 4h 7h'
    --player 'K 2 8' --banker 3
    --banker '2c 3c 9c'
    --player 6d --banker 'K 4 4'
    --player 0 --banker '0 6h 0'
    --player 'Ah 4 0' --banker '2s As'
    --player 'Kd 7d' --banker '2c 3 5h'
    --player 'Ah 4h 7h' --banker '2s 3s 9d'
    --player 'A 4 7' --banker '2 3 9'
    --player '0 0 0' --banker '0 0 0'
    --player '0 Kh K' --banker 'Kh 0 Q'
""")
EVENT = "'player.wins and same_color(player) or banker.pair or same_suit(banker)'"
EVERY_TERM = "tie_pays=9, commission='4%', stake=7, chip='0.25', rounding='nearest'"
GAME = "remove='5=3 K', tableau='french-literal'"
COUP = "given='not tie', player='4', banker=['K']"

# Each bet of a simulation is staked in several shoes or in none: with one, its standard error
# would be rounding noise.
JSON = [
    *lines(f"""
        --decks 8
        --decks 1 --tie-pays '9 for 1' --commission 0.04
        --decks inf --bet banker --bet perfect-pair --bet six-ranks.toml
        --decks 1000 --bet banker --bet either-pair --bet perfect-pair
        --decks 1000000 --bet tie --tie-pays 17/2
        --shoe {VALUES} --bet banker --bet dragon-7
        --shoe {RANKS} --bet tiger-pair --bet six-ranks.toml
        --shoe {SUITED} --bet six-suits.toml --bet six-cards.toml --bet lucky-nines
        --shoe {SUITED} --bet contrast-bonus --bet blazing-7s --bet lucky-match
        --shoe 0=6 --bet player --bet tie
        --decks 2 --bet six-suits.toml --bet mine=six-cards.toml
        --remove '5=12 K=3' --remove 9h --bet either-pair
        --decks 1 --remove 'Ah Kd 9d 9c' --bet perfect-pair
        --remove '0 0 T' --bet tie
        --given 'player.initial == 8' --bet player
        --decks 1 --given 'same_suit(player) and banker.drew' --bet perfect-pair
        --decks inf --given player.pair --banker 7h --bet either-pair
        --stake 10 --chip 1 --bet banker
        --stake 10 --chip 1 --rounding up --bet banker
        --stake 3 --chip 0.25 --rounding nearest --bet every-key.toml --commission 2,75%
        --bet offered.toml
        --bet offered.toml --player '2 K' --decks 2
        --tableau italian-literal --decks 6 --bet tie
        --tableau french-literal --decks 6 --bet player
        --tableau every-key-tableau.toml --decks 1 --bet six-ranks.toml --bet perfect-pair
        --tableau short-tableau.toml --player '2 3 6' --bet banker
        --shoe {VALUES} --player '0 4 0' --banker 3 --bet banker
        --shoe {RANKS} --player '0 K' --banker Q --bet either-pair
        --shoe {SUITED} --player '0 9d' --banker 9 --bet lucky-nines
        --decks 1 --player 'K 0 2h' --banker 2 --bet six-cards.toml
        paytable --bet lucky-6 --bet every-key.toml --tie-pays 9
        paytable --decks inf --bet offered.toml
        tableau
        tableau --tableau every-key-tableau.toml --decks 1 --bet tie
        tableau --against short-tableau.toml --bet banker
        tableau --tableau italian-literal --against french-literal --shoe {VALUES} --bet player
        scores --decks 1
        scores --decks inf --tableau french-literal --given player.drew --banker '2 3'
        bets
        bets lucky-6
        bets perfect-pair
        chance 'player.third.value != 5'
        chance 'not player.third.value == 5' --decks inf
        chance 'of_a_kind(2) == 3' --decks 1000
        chance 'same_suit(player, banker) and cards == 6' --shoe {SUITED}
        chance 'count(c.face for c in (player, banker)) % 2 == 1' --given tie --remove 'K Q'
        chance '2 < margin <= 4 and banker.total - player.initial in (1, 3)' --shoe {VALUES}
        batch values.csv
        batch values.csv --bet offered.toml --bet dragon-7 --tableau short-tableau.toml
        batch values.csv --bet banker --stake 10 --chip 1 --given 'not tie' --player 0
        batch ranks.csv --bet either-pair --bet six-ranks.toml
        batch cards.csv --bet perfect-pair --bet six-suits.toml --banker 9d
        removal --bet dragon-7 --tags {TAGS}
        removal --shoe {RANKS} --bet either-pair
        removal --decks 1 --remove '5=4' --bet offered.toml --player 2
        removal --shoe {SUITED} --bet perfect-pair
        count --bet dragon-7 --tags {TAGS} --dealt 3
        count --shoe {VALUES} --bet offered.toml --tags '6=-1 7=1' --dealt 70
        count --shoe {RANKS} --bet either-pair --tags 'K=1 7=-1' --dealt 35
        count --shoe {SUITED} --bet perfect-pair --tags '9d=-1 Ah=1' --dealt 20
        count --decks 1 --bet tie --tie-pays 9 --tableau short-tableau.toml --tags 7=1 --dealt 40
        simulate --seed 1 --shoes 1100 --bet dragon-7 --tags {TAGS} --trigger 4
        simulate --seed 2 --shoes 1100 --decks 1 --bet tie --bet panda-8 --cut-card 11
        simulate --seed 3 --shoes 20 --decks 2 --bet either-pair --bet six-ranks.toml
        simulate --seed 4 --shoes 30 --decks 2 --bet player-pair --tags 'K=1 A=-1' --trigger -1/2
        simulate --seed 5 --shoes 8 --shoe {SUITED} --bet perfect-pair
        simulate --seed 6 --shoes 3 --decks 2 --bet perfect-pair --tags 'Ah=1 Ks=-1' --trigger 0
        simulate --seed 7 --shoes 3 --decks 1 --bet lucky-nines
        simulate --seed 8 --shoes 3 --decks 1 --bet lucky-nines --tags '9=-4 0=1' --trigger 1
        simulate --seed 9 --shoes 4 --shoe {SUITED} --bet contrast-bonus
        simulate --seed 10 --shoes 2 --shoe {SUITED} --bet contrast-bonus --tags 9=1 --trigger 0
        simulate --seed 11 --shoes 50 --shoe {VALUES} --bet offered.toml --tableau french-literal
        simulate --seed 12 --shoes 30 --decks 1 --bet banker --stake 10 --chip 1 --rounding up
        simulate --seed 13 --shoes 1 --decks 1 --bet tie --tags 5=1 --trigger 999
        simulate --seed 14 --shoes 8 --decks 1 --tie-pays 10 --bet tie --bet player-majestic-match
        formula
        formula --bet perfect-pair --bet offered.toml
        formula --in decks,commission,tie-pays --bet every-key.toml --remove '5=2 K'
        formula --in commission --shoe {VALUES} --bet banker --given player.drew
        solve --for tie-pays --edge 0 --decks 6
        solve --for commission --edge 1% --decks inf --tableau short-tableau.toml
        solve --for pays --bet lucky-6 --line 'Three cards' --edge -1/50 --remove 6=4
        audit sound.csv
        audit faulty.csv --chip 0.01 --decks 6
        audit other-rules.csv --bet banker
        audit log.jsonl --column player=left --column banker=right --bet tie --tie-pays 9
    """),
    *(f"paytable --bet {name}" for name in SIDE_BETS.split()),
    *(f"chance {EVENT} --decks 2 {cards}" for cards in SHOWING),
    *(f"chance tie --shoe {name}" for name in SHOE_FILES.split()),
]
TEXT = [
    *lines(f"""
        --decks 8
        --decks 6 --tie-pays 9 --commission 4% --digits 6
        --decks inf --bet dragon-7 --bet perfect-pair
        --shoe {VALUES} --exact
        --remove '5=12 K=3' --tableau french-literal --bet offered.toml
        --given 'not tie' --player 'Ah 4' --banker 0
        --value outcomes.tie.ways
        --value banker.house_edge --stake 3 --chip 0.25
        --value bets.tie.lines.0.probability --exact
        batch values.csv
        batch ranks.csv --bet either-pair --exact
    """),
    # Six cards by rank and suit, under each way of showing cards, and with replacement too.
    *(
        f"--decks {decks} --bet six-cards.toml --value six-cards.house_edge --exact {cards}"
        for decks, chosen in ((2, SHOWING[::2]), ("inf", SHOWING[1::4]))
        for cards in chosen
    ),
]
STATUS = lines("""
    --player 'K 2 8' --banker 'A 2 5'
    --player '4 5 2'
    --decks 1 --player 'Ah Ah'
    --given 'tie and player.wins'
    --remove 0 --bet player-pair
    --shoe 0=5
    cite --check markers.md
    report --bet tie --output report.html
""")
CALLS = [
    *lines(f"""
        dict.fromkeys(exact_odds.__all__, True)
        dict.fromkeys(exact_odds.batch.__all__, True)
        dict.fromkeys(bet_names(), True)
        [isinstance(__version__, str), issubclass(OddsWarning, Warning)]
        [isinstance(a := analyze(), Analysis), isinstance(a.bets['tie'], BetOdds)]
        analyze()
        analyze(shoe=Shoe.from_decks(2), bets=['banker', 'tie'], {EVERY_TERM}, {GAME}, {COUP})
        analyze(Shoe.from_decks('inf'), bets={{'mine': load_bet('offered.toml')}})
        analyze(Path('grid.csv'), bets=Path('every-key.toml'), commission=Fraction(1, 40))
        analyze({{0: 9, 4: 3, 7: 2}}, bets=load_bet('tie'), tie_pays=8.1, remove={{'4': 1}})
        analyze({RANKS}, bets='banker', commission=Decimal('0.03'), remove=['K', 5])
        scores(shoe={VALUES}, remove='0', tableau=load_tableau('french-literal'), {COUP})
        scores().scores[9][8]
        chance(shoe=None, condition='player.pair', {GAME}, {COUP})
        compare_tableaux(shoe=None, against='standard', bets=['banker'], {GAME})
        compare_tableaux(against='short-tableau.toml', {EVERY_TERM}).against.bets['banker'].rtp
        removal(shoe=None, tags={{8: 2, 9: -2}}, bets='every-key.toml', {EVERY_TERM})
        removal(bets='player', {GAME}, {COUP}).bets['player'].effects
        count(shoe={RANKS}, tags='7=1', dealt=35, bets='every-key.toml', {EVERY_TERM})
        count(tags={{'7': 1}}, dealt='2', bets='tie', {GAME})
        simulate(shoe={RANKS}, shoes=9, seed=1, cut_card=12, jobs=1, scheduler=None, {EVERY_TERM})
        simulate(shoes=9, seed=2, tags={TAGS}, trigger=Fraction(3, 2), bets='dragon-7', {GAME})
        progress_of(shoe={RANKS}, shoes=5, seed=1)
        formula(shoe=None, symbols=['decks', 'commission', 'tie-pays'], bets='every-key.toml')
        formula(bets='every-key.toml', {EVERY_TERM}, {GAME}, {COUP})
        solve(shoe=None, unknown='commission', edge='-20%', bets='every-key.toml', tie_pays=7)
        solve(unknown='pays', edge='5%', line='Two cards', bets='lucky-6', {GAME}, {COUP})
        solve(unknown='tie-pays', edge=Fraction(1, 50), bets='every-key.toml', commission='1%')
        report(shoe=None, output='r.html', confidence='90%', digits=3, {EVERY_TERM}, {COUP})
        [report(output=Path('r.xlsx'), bets='big', {GAME}), Path('r.xlsx').exists()]
        audit(log='faulty.csv', shoe=Shoe.from_decks(6))
        audit('log.jsonl', columns={{'player': 'left', 'banker': 'right'}}, bets='tie', {GAME})
        audit(Path('sound.csv'), columns='stake=', {EVERY_TERM}).coups
        audit('other-rules.csv').follows is not None
        cite(files=['markers.md'], check=True)
        [len(cite('markers.md')), [each.stale for each in cite('markers.md', check=True)]]
        [load_bet(source='tie'), load_bet('every-key.toml')]
        [load_tableau(source='standard'), load_tableau('every-key-tableau.toml')]
        [load_shoe(source={VALUES}), load_shoe({RANKS}), load_shoe('suited.csv')]
        [Shoe.from_decks(1), Shoe.from_decks('inf')]
        raised(analyze, commission='much')
        raised(chance, condition='player.totl == 5')
        raised(analyze, {VALUES}, bets='player-pair')
        raised(Shoe.from_decks, 10**30)
        outcome_ways(counts=[[96] + [24] * 9, [3, 0, 1, 2, 0, 0, 1, 0, 4, 1]])
        outcome_ways(np.full((1, 13), 4, np.uint8), tableau='french-literal')
        outcome_ways([[145] * 10])
        outcome_ways([[146] + [145] * 9, [1] * 10])
        line_ways(counts=[[2] * 52, [0, 1, 2, 3] * 13], bet='perfect-pair')
        line_ways([[4] * 13], bet='six-ranks.toml', tableau='french-literal', {COUP})
        line_ways([[4000] * 13], bet='offered.toml')
        house_edges(counts=[[4] * 13], {EVERY_TERM}, tableau='french-literal', {COUP})
        house_edges([[8] * 10, [9] + [0] * 9], bets='offered.toml')
        house_edges([[8] * 10, [9] + [0] * 9], bets='offered.toml', exact=True)
        house_edges([[0, 1, 2, 3] * 13], bets=['lucky-nines', 'six-suits.toml'], exact=True)
    """),
]
CASES = {"json": JSON, "text": TEXT, "status": STATUS, "cite": ["cite markers.md"], "call": CALLS}

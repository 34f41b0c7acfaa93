"""What record.py asks of the latest release, by kind of answer.

The tests read their cases from the recordings, so a new release replaces these with its own.
"""

import json
from pathlib import Path

SAMPLES = Path(__file__).parent / "samples"
VALUES = "'0=30 1=8 2=7 3=9 4=4 5=5 6=3 7=4 8=12 9=11'"
TAGS = "'4=-1 5=-1 6=-1 7=-1 8=2 9=2'"
METER = "--bet further-keys.toml --jackpot 5000"
PATTERN = r"'^(?P<winner>[PBT]),\d,\d,(?P<banker>\w,\w,\w),(?P<player>\w,\w,\w)$'"
SYSTEMS = """
    flat martingale paroli dalembert fibonacci 1-3-2-6 every-key-system.toml short-system.toml
"""
LOGS = """
    sound.csv.gz nested-a.json sqlite-a.db parquet-a.parquet sequence-a.txt balance-a.json
"""
EVERY_TERM = "tie_pays=9, commission='4%', chip='0.25', rounding='nearest'"
GAME = "remove='5=3 K', tableau='french-literal'"
COUP = "given='not tie', player='4', banker=['K']"


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


def content(name):
    return json.dumps((SAMPLES / name).read_text("utf-8"))


JSON = [
    *lines(f"""
        --decks 6 --tie-pays 8
        {METER} --seats 3 --stake 5
        --bet dragon-dragon --jackpot 50000
        --bet struck.toml --decks 1
        --tableau 7-up --bet 7-up-player --bet 7-up-banker --bet 7-up-tie --bet super-7s
        --tableau baccarat-gold --tie-pays 9
        --tableau printed-tableau.toml --player '6 5' --decks 2
        --shoe listed.txt --bet tie
        paytable {METER}
        paytable --bet struck.toml --decks 2
        tableau --tableau printed-tableau.toml --against standard --bet tie
        scores --decks 1 --tableau 7-up
        bets dragon-dragon
        chance 'card1.value == card5.value and card2.color == "red"' --decks 2
        batch values.csv {METER}
        removal --bet lucky-6
        removal --bet struck.toml --decks 1
        count --bet dragon-7 --tags {TAGS} --dealt 40 --decks 1
        simulate --seed 1 --shoes 1100 --bet dragon-7 --tags {TAGS}
        simulate --seed 2 --shoes 300 --decks 2 {METER} --tableau 7-up
        formula {METER}
        solve --bet dragon-dragon --for jackpot --edge 0 --stake 5
        solve --bet lucky-6 --for pays --line 'Three cards' --edge 5%
        solve --bet lucky-6 --for paytable --edge 5% --within 1%
        solve --bet player-dragon-bonus --for paytable --edge 4% --line 'By 9'
        session
        session --wager banker=25 --wager dragon-7=5
        session --wager banker=10000 --coups 600 --result 400000 --rebate 10%
        session --wager banker=25 --coups 200 --risk 5%
        session --bankroll 10 --goal 10
        session --bankroll 5 --wager player=1
        session --coups 4 --exact --wager banker=10 --chip 1 --rounding up --decks 1
        session --coups 30 --wager further-keys.toml=2 --jackpot 100 --seats 2 --commission 0
        session --coups 3 --wager struck.toml=1 --wager tie=1 --decks 1 --given 'cards > 4'
        session --coups 40 --wager player=5 --system martingale --table-limit 100 --bankroll 300
        streak banker.wins --length 8 --coups 80 --ignore tie
        streak 'margin > 4' --length 2 --coups 5 --exact --shoe {VALUES} --player 2
        promotion
        promotion --wager banker=1000 --rolling 1.25% --decks 6
        promotion --wager banker=10000 --rebate 20%
        promotion --wager banker=10000 --rebate 20% --rolling 1.25%
        promotion --wager player=1 --rebate 10% --exact --decks 1
        promotion --wager further-keys.toml=10 --jackpot 100
        advantage --knowing 'card1.value >= 6'
        advantage --knowing card1.color --knowing 'card2.value == 9' --bet banker --bet panda-8
        advantage --shoe {VALUES} --bet dragon-7 --bet tie --tie-pays 10
        chemin --decks inf
        chemin --decks 6 --rules modern --sees both-cards
        chemin --shoe {VALUES} --sees banker-cards --remove 5
        audit sound.csv --strict
        audit sqlite-a.db --strict --decks 6
        audit onecolumn-a.csv --column cards=pk --card-order 'P1 B1 P2 B2 P3 B3'
        audit text-a.txt --pattern {PATTERN}
    """),
    *(f"audit {name}" for name in LOGS.split()),
    *(
        f"session --wager player=1 --system {name} --bankroll 20 --goal 5 --coups 30"
        for name in SYSTEMS.split()
    ),
]
TEXT = lines(f"""
    --decks 6 --tie-pays 8
    --decks 6 --format csv
    paytable {METER} --format csv
    chance tie --format csv
    scores --decks 1 --format csv
    tableau --against french-literal --format csv
    removal --bet dragon-7 --format csv
    count --bet dragon-7 --tags {TAGS} --dealt 2 --format csv
    solve --for tie-pays --edge 0 --format csv
    formula --bet tie --format csv
    session --coups 2 --format csv
    streak tie --length 2 --coups 3 --format csv
    promotion --rolling 1% --format csv
    advantage --knowing 'card1.value >= 6' --format csv
    chemin --decks inf --format csv
    session --coups 600 --value session.ahead
    session --coups 600 --value session.expectation.decimal --digits 2
    advantage --knowing 'card1.value == 9' --bet player-natural-9 --value cases.1.best
    bets lucky-6 --value lucky-6.sha256
""")
STATUS = lines("""
    audit faulty.csv
    audit sequence-a.txt --strict
    audit other-rules.csv --save-tableau saved.toml
    session --goal 5
    simulate --bet struck.toml
    --bet 7-up-player
    --bet dragon-dragon
    solve --bet lucky-6 --for paytable --edge 5% --save-bet mine.toml --choose 2
    report --bet further-keys.toml --jackpot 100 --seats 2 --stake 5 --output report.xlsx
    report --bet struck.toml --decks 1 --confidence 90% --digits 2 --output report.html
    --decks 6 chance tie --output chance.txt
    help session
    serve --help
    --version
""")
CALLS = lines(f"""
    dict.fromkeys(exact_odds.__all__, True)
    dict.fromkeys(bet_names(all=True), True)
    analyze(bets='further-keys.toml', jackpot=5000, seats=3, stake=5)
    analyze(bets={{'name': 'Mine', 'line': [{{'when': 'tie', 'pays': 9}}]}}).to_dict()
    analyze(tableau={{'player_draws_on': [0], 'banker_draws_on': [], 'naturals': [2, 3, 4, 5, 6, 7, 8, 9], 'banker_draws_against': {{'0': [1], '1': []}}}})
    session(shoe=None, wagers={{'banker': 10, 'tie': 1}}, coups=5, result=3, rebate='10%', {EVERY_TERM})
    session(wagers=[('player', 2)], bankroll=10, goal=4, system='paroli', table_limit=6, {GAME})
    session(wagers=['banker=1'], coups=9, risk='5%', {COUP}).session.bankroll_needed
    session(wagers='tie=1', coups=2, exact=True, system=Path('short-system.toml')).to_dict()
    session(wager='tie=1', coups=2, system={{'stakes': [1, 2], 'on_win': 1, 'on_loss': -1}}).session
    streak(shoe=None, condition='tie', length=2, coups=300, ignore='cards == 4', {GAME}, {COUP})
    promotion(shoe=None, wager='banker=100', rolling='1%', {EVERY_TERM}, {GAME})
    promotion(wagers={{'player': 1}}, rebate=Fraction(1, 5))
    advantage(shoe=None, knowing=['card1.value > 5', 'card2.value > 5'], bets='player', {GAME})
    chemin(shoe=Shoe.from_decks(1), rules='modern', sees='totals', remove='5')
    solve(unknown='paytable', edge='5%', within='1%', line=['Two cards'], bets='lucky-6')
    analyze(bets=solve(unknown='paytable', edge='5%', bets='lucky-6').paytables[1].bet).bets
    solve(unknown='jackpot', edge='-10%', bets='further-keys.toml', seats=2, stake=5)
    solve(unknown='pays', edge=0, bets='lucky-6', line='Two cards').round
    [[nets, chance] for nets, chance in joint(shoe=None, bets=['banker-ez', 'dragon-7']).items()]
    deal(cards='Kh 2c 5d 4s 6h Ac', tableau='standard')
    deal(['5', '2', '4', '3', '9'], tableau='7-up').to_dict()
    settle(coup=deal('Kh 2c 5d 4s 6h Ac'), bet='dragon-7', stake=25)
    settle(deal('4 4 5 5'), bet='further-keys.toml', jackpot=1000, stake=2)
    audit(log='sqlite-a.db', shoe=None, strict=True)
    audit([{{'player': 'K 5 2', 'banker': '2 4', 'winner': 'banker'}}])
    audit('onecolumn-a.csv', columns={{'cards': 'pk'}}, card_order='P1 B1 P2 B2 P3 B3').replayed
    audit('text-a.txt', pattern=r{PATTERN}, rows=None).replayed
    [(bet := load_bet('further-keys.toml')).name, bet.rule, bet.source, len(bet.lines)]
    load_tableau('printed-tableau.toml').player_first_card
    house_edges([[4] * 52], bets='struck.toml', exact=True)
    [chance(condition='tie').to_dict(), streak(condition='tie', length=1, coups=1).to_dict()]
    raised(session, coups=0)
    raised(session, coups=10**9, wagers={{'banker': '0.37', 'tie': 100}})
    raised(streak, condition='ti', length=1, coups=1)
""")  # noqa: E501
HTTP = lines(f"""
    edges {{"decks": 6, "tie_pays": 8.5, "commission": null, "remove": {{"5": 2}}}}
    edges {{"shoe": {{"0": 9, "4": 3, "7": 2}}, "bets": ["banker", {{"name": "Big Tie", "line": [{{"when": "tie and cards == 6", "pays": 25}}]}}]}}
    edges {{"shoe": {content("columns.csv")}, "tableau": {content("short-tableau.toml")}, "player": ["4"], "given": "not tie"}}
    paytable {{"bets": {content("further-keys.toml")}, "jackpot": 100, "seats": 2, "stake": 5}}
    paytable {{"bet": {{"mine": "lucky-6"}}, "tie-pays": null}}
    scores {{"decks": "inf"}}
    removal {{"bets": "dragon-7", "tags": {{"8": 2, "9": 2, "4": -1}}}}
    bets {{"name": "lucky-6"}}
    tableau {{"decks": 1}}
    tableau {{"against": "french-literal", "bets": "tie"}}
    chance {{"condition": "tie", "shoe": "0=9 4=3 7=2"}}
    streak {{"condition": "banker.wins", "length": 3, "coups": 9, "ignore": "tie", "exact": true}}
    solve {{"for": "tie-pays", "edge": 0}}
    solve {{"unknown": "paytable", "edge": "5%", "within": "1%", "bets": "lucky-6", "line": ["Two cards"]}}
    session {{"wagers": {{"banker": 25}}, "coups": 200, "risk": "5%"}}
    session {{"wagers": [[{content("offered.toml")}, 2]], "coups": 3, "system": {content("short-system.toml")}}}
    promotion {{"wager": "banker=100", "rebate": "20%"}}
    advantage {{"knowing": ["card1.value >= 6"]}}
    chemin {{"decks": 1, "rules": "modern", "sees": "totals"}}
    audit {{"log": {content("faulty.csv")}, "chip": 0.01, "strict": true}}
    audit {{"log": [{{"l": "K 5 2", "r": "2 4"}}], "columns": {{"player": "l", "banker": "r"}}}}
    audit?decks=6&strict=true @sqlite-a.db
    audit?columns=player=left&columns=banker=right @log.jsonl
    report {{"bets": "lucky-6"}}
    report {{"bets": "tie", "format": "xlsx", "confidence": "90%", "digits": 2}}
    edges {{"decks": 0}}
    edges {{"shoe": "columns.csv"}}
    edges {{"output": "x"}}
    nothing {{}}
    cite {{}}
""")  # noqa: E501
CASES = {"json": JSON, "text": TEXT, "status": STATUS, "call": CALLS, "http": HTTP}

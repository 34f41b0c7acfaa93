"""What record.py asks of the latest release, by kind of answer.

The tests read their cases from the recordings, so a new release replaces these with its own.
"""

import json
from pathlib import Path

SAMPLES = Path(__file__).parent / "samples"

TAGS = "'4=-1 5=-1 6=-1 7=-1 8=2 9=2'"
METER = "--bet dragon-dragon --meter-seed 10000 --contribution 20%"
GAMES = """
    dragon-tiger top-card three-card three-card-genting every-key-game.toml short-game.toml
"""
SYSTEMS = "labouchere oscars-grind line-system.toml series-system.toml"
WINNERS = "'0=player 1=banker 2=tie'"


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


def content(name):
    return json.dumps((SAMPLES / name).read_text("utf-8"))


JSON = [
    *lines(f"""
        --decks 6 --tie-pays 8
        {METER}
        --game dragon-tiger --bet all
        --game three-card --bet all
        --game dragon-tiger --bet game-bet.toml --remove 'K K 9' --given 'dragon.first.number > 3'
        paytable --game every-key-game.toml --bet south --commission 4%
        scores --game three-card
        bets --game dragon-tiger
        chance 'north.pair' --game every-key-game.toml
        chance banker.wins --after banker.wins --decks 1
        chance dragon-7 --after tie --decks inf
        removal --game dragon-tiger --bet dragon-big
        count --bet dragon-7 --tags '4=-1 5=-1 8=2 9=2' --dealt 30 --decks 1
        simulate --seed 1 --shoes 600 --bet dragon-7 --tags {TAGS} --trigger 4 --stake 100 --wager banker=25 --bankroll 20000 --risk 5%
        simulate --seed 2 --shoes 300 --bet dragon-7 --tags {TAGS} --running-trigger 9 --start 2 --cut-card 26
        simulate --seed 3 --shoes 200 --bet dragon-7 --bet panda-8 --decks 6
        simulate --seed 4 --shoes 200 --game dragon-tiger --bet dragon-big
        formula --game top-card --bet home
        solve --game dragon-tiger --for tie-pays --edge 5%
        advantage --game dragon-tiger --knowing 'card1.number > 7'
        session --side follow --coups 20 --wager banker=10
        session --side 'PPP=banker BBB=player' --system paroli --coups 20 --bankroll 30
        session --coups 100 --wager banker=1000 --rebate 5%@1000 --rebate 10%@5000 --rolling 1%
        session --game dragon-tiger --wager tiger=10 --wager tie=1 --coups 12
        session --coups 6 --wager dragon-dragon=1 --meter-seed 10000 --contribution 20%
        session --side follow --system paroli --replay patron.csv --bankroll 40
        session --replay sequence-a.txt --wager player=5
        streak banker.wins player.wins --length 10 --coups 81 --ignore tie
        streak banker.wins --pays '4=10 5=15 6=25' --ignore tie
        promotion --wager banker=1000 --rebate 10%@5000 --rebate 20%@20000
        promotion --wager banker=1000 --rebate 20% --min-coups 10
        luck tally.csv --result 1500000
        luck tally-of-two.csv --bettor A17 --result 3000 --commission 4%
        luck diary.csv
        luck patron.csv
        deal 'Kh 2c 5d 4s 6h Ac' --bet dragon-7 --stake 25
        deal 'K 2 5 4' --game every-key-game.toml --bet north
        audit patron.csv --strict
        audit dragontiger.json --game dragon-tiger
        audit two-days.xlsx --rows Monday
        audit two-days.xlsx --skip Monday
        audit cardids.json --card-numbers shcd
        audit codes.txt --winners {WINNERS}
        audit headerless.csv --no-header --column stake=5 --column bet=6 --column winner=7 --column profit=9
    """),  # noqa: E501
    *(f"--game {name}" for name in GAMES.split()),
    *(
        f"session --wager player=1 --system {name} --bankroll 20 --goal 5 --coups 20"
        for name in SYSTEMS.split()
    ),
]

TEXT = lines("""
    --decks 6 --tie-pays 8
    --game dragon-tiger --format csv
    luck tally.csv --result 1500000 --format csv
    luck tally.csv --result 1500000 --value at_least
    vectors --bet dragon-7 --value vectors.0.winner
    deal 'Kh 2c 5d 4s 6h Ac' --bet dragon-7 --format csv
    streak banker.wins --pays '4=10 5=15' --format csv
    chance tie --after tie --decks 1 --format csv
    session --side follow --coups 2 --format csv
""")

STATUS = lines("""
    audit two-days.xlsx
    luck tally.csv
    luck tally-of-two.csv --result 0
    tableau --game dragon-tiger
    --bet game-bet.toml
    vectors --bet all --format csv --output vectors.csv
    report --game three-card --bet tie --output report.html
    report --bet dragon-dragon --meter-seed 10000 --contribution 20% --output report.xlsx
""")

CALLS = lines("""
    dict.fromkeys(exact_odds.__all__, True)
    dict.fromkeys(bet_names(all=True, game='three-card'), True)
    [getattr(load_game('every-key-game.toml'), key) for key in 'name rule source decks hands cards ranking tie_pays tie_loses commission burn'.split()]
    analyze(game=load_game('top-card'), bets=[load_bet('home', game='top-card')])
    analyze(game={'hands': ['a', 'b'], 'cards': 1, 'ranking': ['hand.total'], 'tie_pays': 6})
    analyze(bets='dragon-dragon', meter_seed=10_000, contribution='20%', stake=5)
    load_shoe('shoe.xlsx', sheet=None)
    chance(condition='tie', after='player.wins', decks=1)
    streak(condition=['banker.wins', 'player.wins'], pays={4: 3, 6: 10})
    session(wagers='banker=1', side={'PP': 'banker'}, coups=6, rebate=['5%@1', '10%@3'], rolling='1%')
    session(wagers='player=1', system={'line': [1, 2]}, coups=6).session
    session(replay=[{'winner': 'P'}, {'winner': 'B'}, {'winner': 'B'}], system='martingale').to_dict()
    promotion(wager='banker=100', rebate='20%', min_coups=3)
    [getattr(luck([{'bet': 'banker', 'stake': 100, 'coups': 60}], result=400), key) for key in 'net expectation at_least at_most as_placed'.split()]
    luck(log='patron.csv', shoe=None, bettor=None).to_dict()
    deal('Kh 2c 5d 4s 6h Ac', bets=['dragon-7', 'tie'], stake=25)
    deal('K 5', game='dragon-tiger').to_dict()
    settle(deal('7 7', game='dragon-tiger'), bet='dragon', stake=10)
    vectors(bets='tie', decks=1).vectors[0]
    audit('two-days.xlsx', skip=['Monday']).coups
    outcome_ways([[4] * 13], game='dragon-tiger')
    house_edges([[32] * 13, [4] * 13], game='three-card', bets='tie', exact=True)
    [getattr(error, 'field') for error in [refusal(analyze, decks=0), refusal(luck, 'tally.csv', result='x')]]
""")  # noqa: E501

HTTP = lines(f"""
    edges {{"game": "dragon-tiger", "bets": "all", "decks": 6}}
    edges {{"game": {content("every-key-game.toml")}}}
    edges {{"bets": "dragon-dragon", "meter_seed": 10000, "contribution": "20%"}}
    chance {{"condition": "tie", "after": "tie", "decks": 1}}
    streak {{"condition": ["banker.wins", "player.wins"], "pays": {{"4": 3}}}}
    session {{"side": "follow", "coups": 5, "rebate": ["5%@1", "10%@3"], "system": {content("line-system.toml")}}}
    session?side=follow&system=paroli @sequence-a.txt
    luck {{"log": [{{"bet": "banker", "stake": 100, "coups": 60}}], "result": 400}}
    luck?result=1500000 @tally.csv
    deal {{"cards": ["Kh", "2c", "5d", "4s", "6h", "Ac"], "bets": "dragon-7", "stake": 25}}
    count {{"bets": "dragon-7", "tags": {{"8": 1, "4": -1}}, "dealt": 10, "decks": 1}}
    simulate {{"bets": "dragon-7", "shoes": 120, "seed": 1, "decks": 2}}
    formula {{"bets": "tie"}}
    audit?game=dragon-tiger @dragontiger.json
    audit?skip=Monday @two-days.xlsx
    luck {{"result": 1}}
    simulate {{"jobs": 2}}
""")  # noqa: E501

CASES = {"json": JSON, "text": TEXT, "status": STATUS, "call": CALLS, "http": HTTP}

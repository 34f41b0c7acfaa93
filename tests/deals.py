"""Logs of whole shoes, dealt fairly or in one of several crooked ways."""

from random import Random

from tests import logs, naive

SHOE = naive.DECK * 8
CUT_CARD = 14
BETS = ["Player", "Banker", "Banker", "Tie"]
CROOKED = {  # the way, and a test that must see it
    "kings short by a fifth": "ranks",
    "no kings": "ranks",
    "40 shuffles": "repeats",
    "with replacement": "copies",
    "big wins dealt again": "stakes",
    "all hearts": "suits",
    "Banker follows Banker": "dependence",
    "Player seldom opens with a 9": "ranks-by-position",
    "sorted by suit": "neighbors",
    "three riffles": "neighbors",
}


def riffled(random, cards):
    """By the Gilbert-Shannon-Reeds model."""
    hands = [random.getrandbits(1) for _ in cards]
    packets = iter(cards[: hands.count(0)]), iter(cards[hands.count(0) :])
    return [next(packets[hand]) for hand in hands]


def shuffled(random, way):
    if way == "40 shuffles":
        random = Random(random.randrange(40))
    if way == "with replacement":
        return random.choices(SHOE, k=len(SHOE))
    cards = random.sample(SHOE, len(SHOE))
    if way == "sorted by suit":
        return sorted(cards, key=lambda card: card[-1])
    if way == "three riffles":
        new = sorted(naive.DECK, key=lambda card: card[-1]) * 8
        return riffled(random, riffled(random, riffled(random, new)))
    if way in ("kings short by a fifth", "no kings"):
        share = 1 if way == "no kings" else 0.2
        return [card for card in cards if card[0] != "K" or random.random() >= share]
    return [card[:-1] + "h" for card in cards] if way == "all hearts" else cards


def winner(hands):
    player, banker = map(naive.total, hands)
    return "Player" if player > banker else "Banker" if banker > player else "Tie"


def usual_wagers(random, _):
    return [(random.choice(BETS), 1_000 if random.random() < 0.1 else random.choice([10, 25, 50]))]


def seven_seats_and_a_rare_big_bet(random, _):
    stakes = [1_000 if random.random() < 0.06 else 10, *random.choices([10, 25], k=6)]
    return [(random.choice(BETS[:2]), stake) for stake in stakes]


def seven_seats(random, _):
    """Most follow the first, as at a real table."""
    lead = random.choice(BETS)
    sides = (lead if random.random() < 0.9 else random.choice(BETS) for _ in range(7))
    return [(side, random.choice([10, 25, 100])) for side in sides]


def one_huge_stake(random, rows):
    return [(random.choice(BETS), 10**7 if len(rows) == 5 else 10)]


def martingale(_, rows):
    if not rows or float(rows[-1]["profit"]) > 0:
        return [("Banker", 1)]
    return [("Banker", min(rows[-1]["stake"] * (2 if float(rows[-1]["profit"]) else 1), 2**20))]


def share_of_the_bankroll(_, rows):
    bankroll = 50 * rows[-1]["stake"] + float(rows[-1]["profit"]) if rows else 10**6
    return [("Player", min(max(round(bankroll / 50), 1), 10**8))]


def following(stakes, on_win, on_loss):
    """A bettor on a ladder of stakes. A move of None goes back to the foot, as does its top."""

    def wagers(_, rows):
        if not rows or not (net := float(rows[-1]["profit"])):
            return [("Banker", rows[-1]["stake"] if rows else stakes[0])]
        move = on_win if net > 0 else on_loss
        rung = 0 if move is None else max(stakes.index(rows[-1]["stake"]) + move, 0)
        return [("Banker", stakes[rung if rung < len(stakes) else 0])]

    return wagers


SYSTEMS = [
    martingale,
    following([1, 2, 4], 1, None),
    following([1, 3, 2, 6], 1, None),
    following(list(range(1, 500)), -1, 1),
    following([1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233, 377, 610], -2, 1),
]


def dealt(shoes, way=None, *, wagers=usual_wagers, every_coup=False, seed=0):
    """Rows with a shoe, a coup, cards, totals, a winner and a settled bet."""
    random, rows, coups, last = Random(seed), [], 0, None
    for shoe in range(1, shoes + 1):
        cards = shuffled(random, way)
        while len(cards) > CUT_CARD:
            placed = wagers(random, rows)
            hands = naive.deal(random.sample(SHOE, 6) if every_coup else cards[:6])
            del cards[: len(hands[0] + hands[1])]
            again = {
                "big wins dealt again": (winner(hands), 1_000) in placed,
                "Banker follows Banker": last == "Banker" != winner(hands),
                "Player seldom opens with a 9": hands[0][0][0] == "9",
            }
            if again.get(way) and random.random() < 0.5:
                hands = naive.deal(cards[:6])
                del cards[: len(hands[0] + hands[1])]
            coups, last = coups + 1, winner(hands)
            ids = {"shoe": coups if every_coup else shoe, "coup": coups}
            rows += [ids | logs.row_for(*hands, *wager, None) for wager in placed]
    return rows


def without(rows, *keys):
    return [{key: cell for key, cell in row.items() if key not in keys} for row in rows]


def by_value(rows):
    def values(hand):
        return " ".join(str(naive.VALUE[card]) for card in hand.split())

    return [row | {hand: values(row[hand]) for hand in ("player", "banker")} for row in rows]


def fair_log(seed):
    """One of many shapes."""
    random = Random(seed)
    wagers = random.choice(
        [usual_wagers, seven_seats, one_huge_stake, share_of_the_bankroll, *SYSTEMS]
    )
    shoes = random.choice([1, 3, 10, 30] + [100] * (wagers is not seven_seats))
    rows = dealt(shoes, wagers=wagers, every_coup=random.random() < 0.4, seed=seed)
    rows = by_value(rows) if random.random() < 0.3 else rows
    cardless = ("player", "banker")
    gaps = [
        (),
        (),
        ("shoe",),
        ("shoe", "coup"),
        cardless,
        (*cardless, "player_total", "banker_total"),
    ]
    return without(rows, *random.choice(gaps))[:: random.choice([1, 1, -1])]

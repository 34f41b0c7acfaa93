"""How often the tests of the deal raise a false alarm, and how often they see a crooked game."""

from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from exact_odds import audit
from tests import deals

FAIR_LOGS, CROOKED_LOGS, RIGGED_LOGS, BIG_BETS = 4_000, 20, 200, 550


def _fair(seed):
    result = audit(deals.fair_log(seed))
    assert not result.faults
    outside = any(rate.verdict == "outside" for rate in result.rtp.values())
    return [test.name for test in result.fairness.tests if test.suspect], outside


def _crooked(way, seed):
    shoes = 10 if deals.CROOKED[way] == "neighbors" else 100
    return audit(deals.dealt(shoes, way, seed=seed)).fairness.suspect


def _rigged(seed):
    rows = deals.dealt(90, "big wins dealt again", seed=seed)
    last = [at for at, row in enumerate(rows) if row["stake"] == 1_000][BIG_BETS - 1]
    return audit(rows[: last + 1]).fairness.suspect


def fairness(_):
    """alarms on fair logs of mixed shapes, and on crooked logs of 100 shoes (10 if ill shuffled)"""
    with ProcessPoolExecutor() as pool:
        alarms, outside = zip(*pool.map(_fair, range(FAIR_LOGS), chunksize=20), strict=True)
        by_test = Counter(name for names in alarms for name in names)
        print(f"  {sum(map(bool, alarms))} of {FAIR_LOGS:,} fair logs are suspect: {dict(by_test)}")
        print(f"  {sum(outside)} have a return outside its tolerance")
        for way in deals.CROOKED:
            found = sum(pool.map(_crooked, [way] * CROOKED_LOGS, range(CROOKED_LOGS)))
            print(f"  {way}: {found} of {CROOKED_LOGS} are suspect")
        found = sum(pool.map(_rigged, range(RIGGED_LOGS)))
        print(f"  half of the wins on {BIG_BETS} big bets dealt again: {found} of {RIGGED_LOGS}")

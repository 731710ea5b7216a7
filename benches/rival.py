"""Solves one job with Icepool. Prints the seconds that took, and the mean."""

import sys
import time

import icepool
from icepool import d6, d20


def armies() -> icepool.Die:
    def toll(attack: tuple[int, ...], defense: tuple[int, ...]) -> tuple[int, int]:
        held = [theirs >= own for own, theirs in zip(reversed(attack), reversed(defense))]
        return held.count(True), held.count(False)

    hands = {size: d6.pool(size).expand() for size in (1, 2, 3)}
    tolls = {(own, theirs): icepool.map(toll, hands[own], hands[theirs]) for own in hands for theirs in (1, 2)}

    def battle(own: int, theirs: int) -> icepool.Die | tuple[int, int]:
        if min(own, theirs) == 0:
            return own, theirs
        return tolls[min(own, 3), min(theirs, 2)].map(lambda lost, won: (own - lost, theirs - won))

    return icepool.Die([(100, 100)]).map(battle, repeat=200).map(lambda _, theirs: theirs == 0)


JOBS = {"armies": armies, "60d20kh30": lambda: d20.highest(60, 30), "100d20": lambda: 100 @ d20}
started = time.perf_counter()
mean = float(JOBS[sys.argv[1]]().mean())
print(time.perf_counter() - started, mean)

"""Asks Icepool a question of tests/cases/pools.rules, and prints its answer and the seconds that took as JSON.

With no question named, it prints all the answers, which are kept in tests/cases/expected/pools.json.
"""

import json
import sys
import time

from icepool import Die, MultisetEvaluator, Order, Pool, UnsupportedOrder, Vector, d4, d6, d8, d10, d12, d20


class ByFace(MultisetEvaluator):
    """Goes through the faces with `step(state, face, *counts)`, in one order or in either."""

    def __init__(self, start, step, end=lambda state: state, order=None):
        self.start, self.step, self.end, self.order = start, step, end, order

    def initial_state(self, order, *_):
        if self.order not in (None, order):
            raise UnsupportedOrder()
        return self.start

    def next_state(self, state, order, face, *counts):
        return self.step(state, face, *counts)

    def final_outcome(self, state, *_):
        return self.end(state)


def two_tests(count, die, first, second):
    """How many of the dice pass each test."""
    return count @ die.map(lambda face: Vector((int(first(face)), int(second(face)))))


def best_with_ones_dropped():
    def given(ones):
        places = [int(ones <= place < ones + 3) for place in range(12)]
        return Pool([d10.reroll([1], depth="inf")] * (12 - ones) + [1] * ones)[places[::-1]].sum()

    return (12 @ (d10 == 1)).map(lambda ones: given(int(ones)))


def hunger():
    def score(hits, tens, ones):
        hits += tens // 2 * 2
        return -1 if hits < 6 and ones else hits

    plain = d10.map(lambda face: Vector((int(face >= 6), int(face == 10), 0)))
    hungry = d10.map(lambda face: Vector((int(face >= 6), int(face == 10), int(face == 1))))
    return (10 @ plain + 5 @ hungry).map(score)


def raises():
    def step(state, face, count):
        total, made = state
        for _ in range(count):
            total, made = (0, made + 1) if total + face >= 10 else (total + face, made)
        return total, made

    return ByFace((0, 0), step, lambda state: state[1], Order.Descending)(d10.pool(12))


def highest_uncancelled():
    def step(best, face, left):
        return max(best, 5 + left if face == 6 else face) if left > 0 else best

    return ByFace(0, step)(d6.pool(10) - d6.pool(10))


def blocked():
    def step(state, _, own, theirs):
        spare, through = state
        return max(spare + theirs - own, 0), through + max(own - spare - theirs, 0)

    return ByFace((0, 0), step, lambda state: state[1], Order.Descending)(d8.pool(8), d8.pool(8))


def largest_set():
    return d10.pool(15).largest_count()


def cancelling():
    return (d6.pool(10) - d6.pool(10)).size()


QUESTIONS = {
    "best_six_scores": lambda: (3 @ d6).highest(12, 6),
    "best_six_of_4d6kh3": lambda: d6.highest(4, 3).highest(7, 6),
    "highest_of_nine": lambda: d20.highest(9),
    "lowest_of_twenty": lambda: d20.lowest(20),
    "median": lambda: d20.pool(21)[10],
    "total_of_thirty": lambda: d10.pool(30).sum(),
    "roll_and_keep": lambda: d10.explode(depth=13).highest(10, 5),
    "best_of_unlike": lambda: Pool([d4, d6, d8, d10, d12] * 3).highest(3).sum(),
    "middle_dice": lambda: d12.pool(15)[3:12].sum(),
    "spread": lambda: d20.pool(12)[-1, ..., 1].sum(),
    "best_with_ones_dropped": best_with_ones_dropped,
    "point_buy": lambda: 6 @ d6.highest(4, 3).map(lambda score: max(score - 8, 0) + max(score - 13, 0)),
    "two_counts": lambda: 17 @ d20.map(lambda face: (face >= 15) - (face == 1)),
    "counts_kept_apart": lambda: 17 @ d20.map(lambda face: 100 * (face >= 11) + (face == 20)),
    "paired_tens": lambda: two_tests(20, d10, lambda face: face >= 6, lambda face: face == 10).map(
        lambda hits, tens: hits + tens // 2 * 2
    ),
    "glitch": lambda: two_tests(24, d6, lambda face: face >= 5, lambda face: face == 1).map(
        lambda hits, ones: -1 if ones > 12 else hits
    ),
    "hunger": hunger,
    "evens": lambda: 20 @ (d12 % 2 == 0),
    "rolled_size": lambda: (2 @ d6 + 4) @ (d10 >= 8),
    "ties_for_highest": lambda: d10.pool(15).highest_outcome_and_count().marginals[1],
    "highest_plus_sixes": lambda: d6.pool(20)
    .highest_outcome_and_count()
    .map(lambda face, count: 5 + count if face == 6 else face),
    "above_a_die": lambda: d20.map(lambda needed: 15 @ (d20 > needed)),
    "largest_set": largest_set,
    "largest_set_by_neighbours": largest_set,
    "largest_set_by_dice": largest_set,
    "width_and_height": lambda: d10.pool(10).largest_count_and_outcome().map(lambda width, face: 100 * width + face),
    "sets_of_two_or_more": lambda: d10.pool(15).keep_counts(">=", 2).unique().size(),
    "pairs": lambda: (d12.pool(16) // 2).size(),
    "different_faces": lambda: d20.pool(15).unique().size(),
    "total_of_unmatched": lambda: d10.pool(12).keep_counts("==", 1).sum(),
    "best_total_of_a_set": lambda: ByFace(0, lambda best, face, count: max(best, face * count))(d10.pool(12)),
    "longest_straight": lambda: d12.pool(12).largest_straight(),
    "full_house": lambda: d10.pool(10).all_counts().map(lambda sets: len(sets) > 1 and sets[0] > 2 and sets[1] > 1, star=False),
    "raises": raises,
    "cancelling": cancelling,
    "highest_uncancelled": highest_uncancelled,
    "cancelling_by_dice": cancelling,
    "paired_off": lambda: d10.pool(10).sort_pair(">", d10.pool(10)).size(),
    "above_their_best": lambda: d20.highest(8).map(lambda best: 8 @ (d20 > best)),
    "first_difference": lambda: ByFace(
        0, lambda lead, _, own, theirs: lead or (own > theirs) - (own < theirs), lambda lead: lead > 0, Order.Descending
    )(d10.pool(10), d10.pool(10)),
    "opposed_totals": lambda: d10.highest(10, 4) - d12.highest(8, 3),
    "blocked": blocked,
}


def answer(name: str) -> tuple[dict[str, float], float]:
    started = time.perf_counter()
    die: Die = QUESTIONS[name]()
    seconds = time.perf_counter() - started
    die = die.map(lambda value: int(value))
    return {"mean": float(die.mean()), "sd": float(die.variance()) ** 0.5}, seconds


if len(sys.argv) > 1:
    odds, seconds = answer(sys.argv[1])
    print(json.dumps({**odds, "seconds": seconds}))
else:
    print("{\n" + ",\n".join(f'  "{name}": {json.dumps(answer(name)[0])}' for name in QUESTIONS) + "\n}")

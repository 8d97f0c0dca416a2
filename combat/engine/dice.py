"""The app's dice. Each roll comes from the battle's secret seed and what the roll is for.

So a corrected modifier keeps its dice, and a hidden roll shifts no other.
"""

from functools import lru_cache
from hashlib import blake2b
from typing import Protocol

# In the purpose of a roll that a phase may call for again, such as a second air attack on one tank.
REPEATABLE = "+"


class Dice(Protocol):
    def __call__(self, key: str, count: int, lowest_face: int = 1) -> int:
        """The total of `count` six-sided dice, rerolling any face below `lowest_face`."""


class SeededDice:
    def __init__(self, seed: str) -> None:
        self.seed = seed
        self._hash = blake2b(key=blake2b(seed.encode(), digest_size=32).digest(), digest_size=32)

    def __call__(self, key: str, count: int, lowest_face: int = 1) -> int:
        source = self._hash.copy()
        source.update(key.encode())
        # 256 bits are ample for the most that any rule rolls at once, twelve dice.
        faces = 7 - lowest_face
        return _sum_of_digits(int.from_bytes(source.digest()) % faces**count, faces) + count * lowest_face


@lru_cache(maxsize=1024)
def _sum_of_digits(number: int, base: int) -> int:
    return number and number % base + _sum_of_digits(number // base, base)

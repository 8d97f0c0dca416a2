"""The computer player: how quick it is, and how well it plays."""

from benchmarks.computer import speed
from benchmarks.harness import Bench


def run(bench: Bench) -> None:
    speed.run(bench)

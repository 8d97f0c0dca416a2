"""Trials of the whole product under load, faults and bad input. See docs/performance.md."""

"""The computer player. It is given a side's view and nothing else, and keeps nothing between calls."""

"""The battle engine, free of Django.

A battle is a log. `log.submit` turns a command into entries; `core.decide` and `core.apply` are its two
halves; `view.view` is all that one role may know. `battle.Battle` holds a whole one in memory.
"""

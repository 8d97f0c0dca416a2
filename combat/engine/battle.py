"""A whole battle in memory, for scripts and tests. The site keeps its entries in the database instead."""

import io
import secrets
from itertools import chain
from typing import Self

from combat.engine.commands import Begin, Command
from combat.engine.dice import Dice, SeededDice
from combat.engine.log import codec
from combat.engine.log.battle_file import OpenFile, file_pieces
from combat.engine.log.decide import Lines
from combat.engine.log.entries import Entry, Step, after_entry, retell
from combat.engine.log.states import States
from combat.engine.log.submit import submit, view_with_past
from combat.engine.model.basics import ROLES, Refused, Role
from combat.engine.model.prompts import Line
from combat.engine.model.setup import Setup
from combat.engine.model.state import State
from combat.engine.player.view import View, view
from combat.engine.queries.setup_checks import problems


class Battle:
    def __init__(self, setup: Setup, dice: Dice) -> None:
        if found := problems(setup):
            raise Refused(" ".join(found))
        self._set_up(setup, dice, None)
        self.do(Begin())

    def _set_up(self, setup: Setup, dice: Dice, file: OpenFile | None) -> None:
        self.setup, self.dice = setup, dice
        self.versions = dict.fromkeys(ROLES, 0)
        # The entries that came from a file stay in it, and are read when they are needed.
        self._file, self._in_file = file, len(file) if file else 0
        self._added: list[Entry] = []
        self._states = States(setup, self.entry)
        self._lines: dict[int, Lines] = {}
        self._in_effect: set[int] = set()
        self.state = self._states.after(0)

    @classmethod
    def from_file(cls, data: bytes, dice: Dice | None = None) -> Self:
        """From a battle file's bytes, with its own dice unless others are given. Raises FileRefused."""
        file, battle = OpenFile(data), cls.__new__(cls)
        battle._set_up(file.setup, dice or SeededDice(file.seed), file)
        for each in file.replay():
            battle.state = each.state
            battle._states.add(each.state)
            if each.in_effect:
                battle._in_effect.add(each.entry.number)
            for role in set(ROLES).difference(each.entry.unseen_by):
                battle.versions[role] += 1
        return battle

    def to_file(self) -> bytes:
        """Dice that have no seed cannot be saved, so the file then gets its old seed or a new one."""
        file, written = self._file, io.BytesIO()
        seed = file.seed if file else secrets.token_hex(16)
        old = map(file.text, range(1, len(file) + 1)) if file else ()
        entries = chain(old, map(codec.dump, self._added))
        seed = self.dice.seed if isinstance(self.dice, SeededDice) else seed
        written.writelines(file_pieces(codec.dump(self.setup), seed, entries))
        return written.getvalue()

    @property
    def entries(self) -> list[Entry]:
        """The whole log, undone entries included."""
        return [*map(self.entry, range(1, self._in_file + 1)), *self._added]

    def entry(self, number: int) -> Entry:
        if self._file and number <= self._in_file:
            return self._file.entry(number)
        return self._added[number - self._in_file - 1]

    def state_after(self, number: int) -> State:
        return self._states.after(number)

    def do(self, command: Command, by: Role = "referee") -> Step:
        step = submit(self.state, command, by=by, dice=self.dice, history=self)
        self._added += step.entries
        for entry in step.entries[:-1]:
            self._states.add(after_entry(self.state_after(entry.parent), entry))
        self._states.add(step.state)
        self.state = step.state
        self._lines |= step.lines
        self._in_effect.difference_update(step.dropped)
        self._in_effect.update(step.revived, (entry.number for entry in step.entries if entry.is_told))
        for role in step.changed:
            self.versions[role] += 1
        return step

    def view(self, role: Role = "referee") -> View:
        return view_with_past(self.state, role, self.dice, lambda: self)

    def in_effect(self) -> list[Entry]:
        """The line of play, with the messages and notices beside it."""
        return [self.entry(number) for number in sorted(self._in_effect)]

    def lines(self, role: Role = "referee") -> list[Line]:
        """The log as this role reads it, oldest first. Group it by `turn` for a report of each turn."""
        for number in sorted(self._in_effect - self._lines.keys()):
            entry = self.entry(number)
            self._lines[number] = retell(self.state_after(entry.parent), entry)[1]
        return [line for number in sorted(self._in_effect) for line in self._lines[number].get(role, ())]

    def replay(self, role: Role = "referee") -> list[View]:
        """The battle move by move, leaving out the steps that this role could not tell were made."""
        steps = [entry for entry in self.in_effect() if not (entry.pending or entry.jump)]
        return [view(self.state_after(entry.number), role) for entry in steps if role not in entry.unseen_by]

import os
import sqlite3
from typing import Any

from django.db.backends.sqlite3 import base

_opened_before: set[str] = set()


class DatabaseWrapper(base.DatabaseWrapper):
    """Left alone, SQLite goes on saving to a deleted file, and a new connection starts an empty one."""

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        path = str(self.settings_dict["NAME"])
        if path in _opened_before and not os.path.exists(path):
            raise sqlite3.OperationalError(f"{path} has been deleted or moved")
        connection = super().get_new_connection(conn_params)
        _opened_before.add(path)
        self._opened_file = self._file()
        return connection

    def is_usable(self) -> bool:
        """Django asks before a request's first query, and connects again if it is not."""
        return self._file() == self._opened_file

    def _file(self) -> tuple[int, int] | None:
        try:
            found = os.stat(self.settings_dict["NAME"])
        except OSError:
            return None
        return found.st_dev, found.st_ino

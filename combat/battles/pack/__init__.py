"""The game pack: everything for the table, on paper."""

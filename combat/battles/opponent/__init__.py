"""The computer in a stored battle: its turns, the battles that begin against it, and standing in."""

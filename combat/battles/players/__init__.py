"""Seats that belong to accounts, and who may see a finished battle."""

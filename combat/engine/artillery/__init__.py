"""Indirect fire and the rest of the battlefield."""

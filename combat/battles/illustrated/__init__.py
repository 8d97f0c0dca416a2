"""A finished battle on one illustrated page."""

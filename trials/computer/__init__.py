"""The computer player on generated maps and forces."""

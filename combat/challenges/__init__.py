"""Challenges: two players, each with a force that the other does not see, and no need of a referee."""

"""Random legal battles through the real engine, with its invariants checked at every step."""

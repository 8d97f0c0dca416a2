"""Comments: one thread for each design, scenario and finished battle."""

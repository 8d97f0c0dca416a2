"""Standing instructions and plotted orders. Like the computer player, they go by a side's view alone."""

"""What artillery and infantry add to the log."""

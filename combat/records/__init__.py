"""What finished battles add up to: each design's combat record, and the ladder."""

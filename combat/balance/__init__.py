"""Is this fair? The computer plays both sides, many times over."""

"""The club's own charts: storing rule sets, choosing one, and the pages that edit them."""

"""Play by post: whose turn it is, standing instructions and time limits."""

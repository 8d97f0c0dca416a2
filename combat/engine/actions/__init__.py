"""The handlers: each carries out a command, or a step of the turn, by emitting events."""

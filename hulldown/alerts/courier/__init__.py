"""Hands one message to a service, in a process of its own that can be ended however the service behaves."""

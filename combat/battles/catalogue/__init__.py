"""The one list of scenarios, ready and saved."""

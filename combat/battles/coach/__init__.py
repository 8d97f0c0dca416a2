"""Three short battles against the computer, and the coach who talks a newcomer through them."""

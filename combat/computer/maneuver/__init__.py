"""Where to go: the ground as spots, what each spot risks and offers, and a plan over the turns left."""

"""How to play, the rules reference, and help with choosing a design’s parts."""

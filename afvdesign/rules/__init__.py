"""The design rules, free of Django: `evaluation.evaluate(design.Design)` is the way in."""

"""Every kind of event, by subject. `combat.engine.log` gathers them for saving."""

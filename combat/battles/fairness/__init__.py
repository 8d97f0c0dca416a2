"""Is this fair? The pages and jobs that stand on `combat.balance`."""

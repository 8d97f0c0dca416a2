"""What other folders may want to hear of a stored battle."""

from django.dispatch import Signal

# Sent inside the transaction in which a battle ends, stops being over, or is corrected and stays over.
# Receivers get `battle`, already up to date, and `state`, whose `outcome` is None if play goes on.
# A finished battle that is imported was not played here, and sends nothing.
outcome_changed = Signal()

"""A fight: rounds in which the party attacks, and then its enemies strike."""

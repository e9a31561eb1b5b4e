"""Gets what the game owes to Discord, once, and wakes the game when something is due."""

"""Gets what the game has to send to Discord, once, and wakes the game when something is due."""

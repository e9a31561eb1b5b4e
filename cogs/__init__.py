"""What players see and touch: commands, buttons and cards."""

"""Which game a channel is in, its settings, and who may do what."""

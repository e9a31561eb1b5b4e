"""The real bot, as its own process, against the stand-in Discord."""

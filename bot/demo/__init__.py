"""The real bot in SimCord's imitation of Discord, to try with no token. Needs the `demo` extra."""

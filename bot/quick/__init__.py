"""Quick games, which need no server, sheet or outbox."""

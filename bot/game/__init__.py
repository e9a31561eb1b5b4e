"""What players do. Each action is one transaction, and none of it knows Discord."""

"""The two games as pure functions on frozen values. Standard library only."""

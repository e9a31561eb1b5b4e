"""Answers interactions, sends each outbox message to Discord once, and runs the timers."""

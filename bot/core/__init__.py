"""What every feature builds on: the transaction, errors, events, timers and the outbox."""

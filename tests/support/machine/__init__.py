"""The parts of the state machines in `tests/whole_bot/test_invariants.py`."""

"""The parts of the state machines in `tests/test_invariants.py`."""

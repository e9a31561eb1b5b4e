"""What the tests share: tables to play at, a stand-in for Discord, the audit and the model."""

"""We're in Danger at the table: tests, assists, calls and gear."""

"""The SQLite file: its connection, transactions, migrations and backups."""

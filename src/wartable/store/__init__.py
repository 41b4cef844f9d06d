"""Matches under way, kept in one SQLite file for the terminal and the server alike."""

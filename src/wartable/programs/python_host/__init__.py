"""Runs a student's Python file. It imports nothing else of Wartable's, so that it starts quickly.

Only `server.py` needs a process of its own.
"""

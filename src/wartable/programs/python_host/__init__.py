"""Runs a student's Python file.

To start quickly, it imports nothing of Wartable's but `engine.calling`.
Only `server.py` needs a process of its own.
"""

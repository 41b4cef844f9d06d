"""Bots that are programs of their own. Only the command line can start one."""

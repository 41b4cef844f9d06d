"""Finds the bots in what people hand in: files, folders, zips and a platform's export."""

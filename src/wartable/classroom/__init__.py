"""What students and teachers do with bots: start, check and try one, and give feedback."""

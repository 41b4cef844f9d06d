"""What the expert and the odds are worked out with. The rules use none of it."""

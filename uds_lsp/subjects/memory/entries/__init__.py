"""What an entry is: its fields, its facts, its thresholds, and what it may not hold."""

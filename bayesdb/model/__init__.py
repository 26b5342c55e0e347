"""What a model is: its attributes, its terms, its counts, and how they are stored."""

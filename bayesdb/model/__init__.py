"""What a model is: its definition, and which of its values are too rare to show."""

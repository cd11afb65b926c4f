"""From labels to a model, and to a measure of how good it is."""

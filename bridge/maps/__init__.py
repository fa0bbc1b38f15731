"""Maps: the model, its file, the built-in ones, and importing real ones."""

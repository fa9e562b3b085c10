"""Encoders turn single uses into vectors: with a transformer, or from the corpus's own text."""

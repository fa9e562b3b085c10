"""The history of one word: the sense of every use, and what follows from that."""

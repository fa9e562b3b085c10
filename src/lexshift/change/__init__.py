"""From scores to one verdict a word: its split of the periods, its size, the chance test and a threshold."""

"""What people said: the senses that users give to uses themselves, and their names for a model's senses.

`sheet` reads a labelled concordance, and `annotators` decides whose labels it has. `store` attaches the file
of `stored` to a corpus, with the help of `finder`. `agreement` compares people and periods.
"""

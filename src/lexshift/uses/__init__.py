"""The table of uses: which uses of a word are sampled, their vectors, and the senses that they form."""

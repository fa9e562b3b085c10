"""The evidence for a word: its neighbours, contexts, example sentences and timeline."""

"""Limits on input. Each lies well above real use, and stops a faulty file before memory runs out."""

MAX_TOKEN_CHARS = 10_000
"""One token, or any other run of characters without a space."""

MAX_RECORD_CHARS = 32_000_000
"""One row of a table, or a whole word list: ten times a very long novel. Plain text has no such limit."""

MAX_VOCABULARY = 20_000_000
"""Distinct spellings in a corpus."""

MAX_VOCABULARY_CHARS = 400_000_000
"""Their lengths added up."""

MAX_PERIODS = 1_000

MAX_EXPANSION_RATIO = 200
"""Unpacked size over packed size. Real text gives 3 to 20."""

MAX_EXPANDED_BYTES = 200 * 2**30
"""What one compressed file or archive may unpack to."""

FREE_EXPANSION_BYTES = 32 * 2**20
"""Up to this size any ratio is accepted, because small repetitive files are harmless."""

MAX_SENTENCE_TOKENS = 10_000
"""A longer sentence is not refused: it goes on as a new sentence."""

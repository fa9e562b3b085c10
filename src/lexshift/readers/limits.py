"""Limits on input. Each lies well above real use, and stops a faulty file before memory runs out."""

from lexshift.errors import InputError

MAX_TOKEN_CHARS = 10_000
"""One token, or any other run of characters without a space."""

MAX_RECORD_CHARS = 32_000_000
"""One row of a table, or a whole word list: ten times a very long novel. Plain text has no such limit."""

MAX_VOCABULARY = 20_000_000
"""Distinct spellings in a corpus."""

MAX_VOCABULARY_CHARS = 400_000_000
"""The total length of the distinct spellings."""

MAX_PERIODS = 1_000

MAX_EXPANSION_RATIO = 200
"""Unpacked size over packed size. Real text gives 3 to 20."""

MAX_EXPANDED_BYTES = 200 * 2**30
"""What one compressed file or archive may unpack to."""

FREE_EXPANSION_BYTES = 32 * 2**20
"""Up to this size any ratio is accepted, because small repetitive files are harmless."""

MAX_SENTENCE_TOKENS = 10_000
"""A longer sentence is not refused: it goes on as a new sentence."""


def check_record(size: int, place: object, line: int) -> None:
    """Refuse a row, a JSON array or a word list that has grown to `size` characters, if that is too many."""
    if size > MAX_RECORD_CHARS:
        raise InputError(
            f"{place}, line {line}: a record of more than {MAX_RECORD_CHARS:,} characters. "
            "Look for an unclosed quote, or split the record."
        )


def check_expansion(place: object, packed: int, unpacked: int) -> None:
    """Refuse a file whose `packed` bytes unpack to far more than real text would."""
    if unpacked > min(max(packed * MAX_EXPANSION_RATIO, FREE_EXPANSION_BYTES), MAX_EXPANDED_BYTES):
        raise InputError(
            f"{place} unpacks to more than {MAX_EXPANSION_RATIO} times its size or "
            f"{MAX_EXPANDED_BYTES / 2**30:.0f} GiB, which real text does not. "
            "If you trust it, unpack it yourself, or save it as plain text."
        )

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

FREE_DOCUMENT_BYTES = 4 * 2**20
"""The same for Word, Excel, EPUB and PDF, whose content takes far longer to parse than plain text."""

MAX_PDF_PAGE_BYTES = 16 * 2**20
"""The instructions that draw one page of a PDF, unpacked. A page of text has some ten kilobytes."""

MAX_ELEMENTS = 500_000
"""The XML elements in one paragraph, header or scanned page. Each takes some hundred bytes of memory."""

MAX_HTML_DEPTH = 2_000
"""Open HTML elements. The parser looks through all of them at each end tag."""

MAX_RTF_BYTES = 256 * 2**20
"""A file in Rich Text Format, which holds its pictures as text."""

MAX_RTF_DEPTH = 2_000
"""Open groups in Rich Text Format. A file with more is taken to be damaged."""

MAX_PATTERN_STEPS = 100_000
"""The length of a user's regular expression once its repeats are written out, as compiling it does."""

MAX_SENTENCE_TOKENS = 10_000
"""A longer sentence is not refused: it goes on as a new sentence."""


def check_record(size: int, place: object, line: int) -> None:
    """Refuse a row, a JSON array or a word list that has grown to `size` characters, if that is too many."""
    if size > MAX_RECORD_CHARS:
        raise InputError(
            f"{place}, line {line}: a record of more than {MAX_RECORD_CHARS:,} characters. "
            "Look for an unclosed quote, or split the record."
        )


def allowed_expansion(packed: int, free: int = FREE_EXPANSION_BYTES) -> int:
    """The most that `packed` bytes may unpack to."""
    return min(max(packed * MAX_EXPANSION_RATIO, free), MAX_EXPANDED_BYTES)


def check_expansion(place: object, packed: int, unpacked: int, free: int = FREE_EXPANSION_BYTES) -> None:
    """Refuse a file whose `packed` bytes unpack to far more than real text would."""
    if unpacked > allowed_expansion(packed, free):
        raise InputError(
            f"{place} unpacks to more than {MAX_EXPANSION_RATIO} times its size or "
            f"{MAX_EXPANDED_BYTES / 2**30:.0f} GiB, which real text does not. "
            "If you trust it, unpack it yourself, or save it as plain text."
        )

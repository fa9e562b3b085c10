"""Warnings gathered while reading, so that a thousand files with one flaw give one message."""

from collections import Counter

from lexshift.errors import warn

_EXAMPLES = 10


class Remarks:
    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._examples: dict[str, list[str]] = {}

    def add(self, remark: str, subject: str) -> None:
        """Record that `remark` holds for one more file or row."""
        self._counts[remark] += 1
        if self._counts[remark] <= _EXAMPLES:
            self._examples.setdefault(remark, []).append(subject)

    def warn(self) -> None:
        """Give one warning for each remark, with its first few subjects."""
        for remark, count in self._counts.items():
            more = f" and {count - _EXAMPLES:,} more" if count > _EXAMPLES else ""
            warn(f"{remark}: {', '.join(self._examples[remark])}{more}.")


def quoted(value: object, limit: int = 60) -> str:
    """A user's value in quotes, for a message, cut after `limit` characters."""
    text = str(value)
    return repr(text if len(text) <= limit else text[:limit] + "...")

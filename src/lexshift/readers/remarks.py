"""Warnings gathered while reading, so that a thousand files with one flaw give one message."""

from collections import Counter, defaultdict

from lexshift.errors import keep, listed, warn
from lexshift.progress import note

_EXAMPLES = 10


class Remarks:
    """`findings` counts how files were read, by topic, for a preview. `uses_dates` says that dates matter."""

    def __init__(self, uses_dates: bool = True) -> None:
        self.uses_dates = uses_dates
        self.findings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._counts: Counter[str] = Counter()
        self._examples: dict[str, list[str]] = {}
        self._settled: set[str] = set()

    def found(self, topic: str, finding: str) -> None:
        self.findings[topic][finding] += 1

    def add(self, remark: str, subject: str, about_dates: bool = False) -> None:
        """Record that `remark` holds for one more file or row."""
        if about_dates and not self.uses_dates:
            return
        self._counts[remark] += 1
        if self._counts[remark] <= _EXAMPLES:
            self._examples.setdefault(remark, []).append(subject)

    def tell(self, remark: str, subject: str, about_dates: bool = False) -> None:
        """Like `add`, for something that was put right and leaves no doubt. It gets a note, not a warning."""
        self._settled.add(remark)
        self.add(remark, subject, about_dates)

    @property
    def dating(self) -> str:
        """A sentence on where the documents' dates came from, or ''."""
        origins = [f"{origin} ({count:,})" for origin, count in self.findings["Dates"].most_common()]
        return f"The documents are dated by {listed(origins)}." if origins else ""

    def warn(self) -> None:
        """Give one warning or note for each remark, with its first few subjects."""
        if self.uses_dates and len(self.findings["Dates"]) > 1:
            keep(self.dating)
        for remark, count in self._counts.items():
            more = f" and {count - _EXAMPLES:,} more" if count > _EXAMPLES else ""
            say = note if remark in self._settled else warn
            say(f"{remark}: {', '.join(self._examples[remark])}{more}.")
        self._counts, self._examples = Counter(), {}


def quoted(value: object, limit: int = 60) -> str:
    """A user's value in quotes, for a message, cut after `limit` characters."""
    text = str(value)
    return repr(text if len(text) <= limit else text[:limit] + "...")

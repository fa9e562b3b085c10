"""`lexshift preview`."""

from typing import Annotated

import typer

from lexshift.cli import options as flag
from lexshift.errors import counted, listed, printable

_SHOWN_CHARS = 300


@flag.with_shared_flags
def preview(
    sources: flag.Sources,
    whole: Annotated[
        bool, typer.Option("--all", help="Read everything, not a sample of large sources.")
    ] = False,
    *,
    reading: flag.Flags,
) -> None:
    """Show how the sources will be read: formats, dates, periods, tokens, and what is left out."""
    from lexshift.corpus.preview import preview as try_reading
    from lexshift.readers.options import reading_options

    found = try_reading(sources, reading_options(reading), whole=whole)
    lines, usual = [], {"Encoding": "ASCII, or fixed by the format", "Dates": "none found"}
    for topic in ("Format", "Encoding", "Columns", "Dates") if found.findings.get("Format") else ():
        counts = sorted(found.findings.get(topic, {}).items(), key=lambda item: -item[1])
        unit = "document" if topic == "Dates" else "file"
        described = [f"{finding} ({counted(times, unit)})" for finding, times in counts if times]
        if described or topic in usual:
            lines.append(f"{topic + ':':10}{listed(described, 5) or usual[topic]}")
    if len(found.passages) > 1 or len(found.passages.get("form", ())) > 1:
        lines += ["", "--where can also choose passages within the works, by these columns:"]
        for column, values in found.passages.items():
            commonest = sorted(values.items(), key=lambda item: -item[1])
            lines.append(f"  {column}: {listed([f'{value} ({times:,})' for value, times in commonest], 5)}")
    if found.share < 1:
        lines += [
            "",
            f"The rest is of a sample, {found.share:.1%} of the bytes. Add --all to read everything.",
        ]
    for period in found.periods:
        sizes = (period.tokens, "token"), (period.sentences, "sentence"), (period.documents, "document")
        lines += ["", f"{period.name}: {', '.join(counted(*size) for size in sizes)}"]
        for document, wording, tokens in period.examples:
            lines += [f"  {document}", f"    {_cut(wording)}", f"    {_cut(' | '.join(tokens))}"]
    if found.disputes:
        lines += ["", f"The dates of {counted(found.n_disputes, 'document')} disagree. The widest gaps:"]
    for dispute in found.disputes:
        taken = "has no date" if dispute.year is None else f"is dated {dispute.year}"
        years = ", ".join(f"{year} in {where}" for where, year in dispute.years.items())
        lines += [f"  {dispute.document} {taken}", f"    {years}"]
    if found.remarks:
        lines += ["", "Left out, or in doubt:", *(f"  - {remark}" for remark in found.remarks)]
    print("\n".join(map(printable, lines)), flush=True)
    if found.problem:
        raise found.problem


def _cut(text: str) -> str:
    return text if len(text) <= _SHOWN_CHARS else text[:_SHOWN_CHARS] + "..."

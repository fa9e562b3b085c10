"""The routes that fill the form: what the texts hold, how they will be read, and whether they have words."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import Any

from flask import Blueprint, request

from lexshift.api.reading import by_lemma, read_corpus
from lexshift.corpus.census import TABLE_SUFFIXES, Census, proposed_periods
from lexshift.corpus.concordance import Concordance
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.preview import preview
from lexshift.corpus.splits import DICTIONARY_MIN_COUNT
from lexshift.errors import InputError
from lexshift.readers.dates import span
from lexshift.readers.options import reading_options
from lexshift.readers.sources import NotTextError
from lexshift.readers.wordlists import name_and_forms
from lexshift.server.form import Study, said

_OF_FILES = (
    *("metadata", "date_column", "text_column", "date_pattern", "columns", "format", "encoding"),
    *("replace_bad_bytes", "tokenized", "layer"),
)
_MOST_VALUES, _MOST_FAULTS = 500, 50


def routes(folder: Path) -> Blueprint:
    texts, lock = Blueprint("texts", __name__), threading.Lock()

    @contextmanager
    def form() -> Iterator[Study]:
        """One reading at a time, since Python catches warnings for all threads at once."""
        with lock, warnings.catch_warnings(action="ignore"):
            yield Study.model_validate(request.json)

    def files_of(study: Study) -> Iterator[Path]:
        paths = [*study.paths(folder), *map(Path, filter(None, [study.reading(folder).get("metadata")]))]
        return (file for path in paths for file in (path, *path.rglob("*")))

    def state(study: Study, fields: Any) -> tuple[str, int]:
        """These fields of the form, and what tells whether any file has changed since they were read."""
        stamps = tuple(file.stat().st_mtime_ns for file in files_of(study) if file.exists())
        return study.model_dump_json(include={"sources", *fields}), hash(stamps)

    @lru_cache(2)
    def census_of(fields: str, _: int) -> Census:
        study = Study.model_validate_json(fields)
        return Census(study.paths(folder), reading_options(study.reading(folder)))

    @lru_cache(1)
    def corpus_of(fields: str, _: int) -> Corpus:
        study = Study.model_validate_json(fields)
        return read_corpus(*study.paths(folder), **by_lemma([], study.reading(folder)))

    def named(place: str) -> str:
        return Path(place).relative_to(folder).as_posix() if Path(place).is_relative_to(folder) else place

    @texts.post("/census")
    def census() -> dict[str, Any]:
        with form() as study:
            try:
                found = census_of(*state(study, _OF_FILES))
                years = found.years(reading_options(study.reading(folder)).where)
            except InputError as error:  # as when an archive is too damaged for its files to be listed
                file = next((str(own) for own in files_of(study) if str(error).startswith(f"{own} ")), "")
                return {"faults": [said(error, folder) | {"stops": True, "file": named(file)}]}
        faults = [
            said(error, folder)
            | {"file": named(place) if Path(place).exists() else ""}
            | {"stops": not isinstance(error, NotTextError) or named(place) in study.sources}
            for place, error in found.faults.items()
        ]
        sheets = [named(own) for own in found.sizes if Path(own).suffix.lower() in TABLE_SUFFIXES]
        strays = [named(own) for own, error in found.faults.items() if isinstance(error, NotTextError)]
        proposal = {
            "metadata": next((own for own in sheets if own in strays and found.rows), ""),
            "date_column": found.column_of_dates(),
            "periods": ",".join(span(*own) for own in proposed_periods(years)),
        }
        columns = [
            {
                "name": found.headings.get(key, key),
                "size": len(values),
                "values": values.most_common(_MOST_VALUES),
            }
            for key, values in found.values().items()
        ]
        return {
            "undated": years.pop(None, 0),
            "years": sorted(years.items()),
            "dating": found.remarks.dating,
            "language": found.language,
            "formats": list(found.remarks.findings["Format"].items()),
            "faults": sorted(faults, key=lambda own: not own["stops"])[:_MOST_FAULTS],
            "unread": len(faults),
            "sheets": sheets[:_MOST_VALUES],
            "columns": columns,
            "proposal": proposal,
        }

    @texts.post("/preview")
    def try_reading() -> dict[str, Any]:
        with form() as study:
            try:
                found = preview(study.paths(folder), reading_options(study.reading(folder)))
            except InputError as error:
                return {"fault": said(error, folder)}
        return {
            "fault": found.problem and said(found.problem, folder),
            "remarks": [said(remark, folder) for remark in found.remarks],
            "periods": list(map(asdict, found.periods)),
            "passages": found.passages,
            "share": found.share,
        }

    @texts.post("/words")
    def check_words() -> list[dict[str, Any]]:
        """For each word of the list, its uses in each period, or why it has none."""
        with form() as study:
            corpus, found = corpus_of(*state(study, study.reading(folder))), []
            for line in filter(None, map(str.strip, str(study.flags.get("targets", "")).splitlines())):
                name, forms = name_and_forms(line)
                for word in forms or [name]:
                    try:
                        periods = Concordance.of(corpus, word).uses.periods
                        uses = [(own, int((periods == at).sum())) for at, own in enumerate(corpus.periods)]
                        counts = sorted(count for _, count in uses)
                        is_rare = not forms and sum(counts[:-1]) < DICTIONARY_MIN_COUNT
                        found.append({"word": word, "uses": uses, "isRare": is_rare})
                    except InputError as error:
                        found.append({"word": word, "fault": said(error, folder)["text"]})
        return found

    return texts

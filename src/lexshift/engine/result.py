"""What `detect` returns, and how it is stored."""

import json
import os
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from lexshift.api.inputs import Words, word_list
from lexshift.api.vectors import keyed_vectors
from lexshift.corpus.corpus import Corpus, normal_form
from lexshift.engine.cache import read_spaces, write_spaces
from lexshift.engine.findings import Findings
from lexshift.errors import InputError, listed, warn
from lexshift.files import MANIFEST, Format, atomic
from lexshift.render.sheets import sheet
from lexshift.scoring.evaluation import retrieval_metrics

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

    from lexshift.explain.evidence import Explanation

_FORMAT = Format("lexshift result", 1)
_TABLES = ("table", "appeared", "vanished")
_ARRAYS = ("background", "in_between")


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    """The ranking, and all that is needed to explain it without training again."""

    findings: Findings  # internal: the properties below are the interface

    @property
    def table(self) -> pd.DataFrame:
        """One row a word, most changed first, with the columns that `lexshift detect` writes."""
        return self.findings.table

    @property
    def appeared(self) -> pd.DataFrame:
        """Words that the last period uses and the first hardly does, with their counts."""
        return self.findings.appeared

    @property
    def vanished(self) -> pd.DataFrame:
        return self.findings.vanished

    @property
    def periods(self) -> tuple[str, ...]:
        return self.findings.corpus.periods

    @property
    def settings(self) -> dict[str, Any]:
        """The model, the threshold, and every parameter."""
        return self.findings.settings

    @cached_property
    def vectors(self) -> dict[str, "KeyedVectors"]:
        """Each period's aligned vectors, from the first run."""
        corpus, spaces = self.findings.corpus, self.findings.spaces
        if not spaces:
            raise InputError(f"The model {self.settings['model']} has no vectors. Use another, such as twec.")
        return {
            period: keyed_vectors(
                [corpus.words[word] for word in space.ids], space.vectors, counts[space.ids]
            )
            for period, space, counts in zip(corpus.periods, spaces, corpus.counts, strict=True)
        }

    def explain(self, word: str) -> "Explanation":
        """The word's neighbours, example sentences, counts, analogies and timeline. Print it."""
        from lexshift.explain.evidence import explain

        return explain(self.findings, word)

    def report(self, path: str | os.PathLike[str]) -> None:
        """Write one self-contained HTML page."""
        from lexshift.render.page import write_report

        write_report(self.findings, Path(path))

    def evaluate(self, attested: Words) -> dict[str, float]:
        """Precision at 10, 50 and 100, and average precision, against words known to have changed."""
        folds_case = self.findings.corpus.folds_case
        known = {normal_form(word, folds_case): word for word in word_list(attested, "attested")}
        ranked = [normal_form(word, folds_case) for word in self.table.word[self.table.score.notna()]]
        if unranked := sorted(known[form] for form in known.keys() - set(ranked)):
            warn(f"These attested words are not in the ranking, and count as missed: {listed(unranked)}.")
        return retrieval_metrics(np.array([form in known for form in ranked]), len(known))

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Store the result, with its corpus. An earlier result there is replaced; other files are kept."""
        folder, findings = Path(folder), self.findings
        check_free(folder)
        with atomic(folder) as staging:
            with _FORMAT.write(staging) as draft:
                findings.corpus.copy_to(draft.path / "corpus")
                write_spaces(findings.spaces, draft.path / "vectors")
                for name in _ARRAYS:
                    np.save(draft.path / f"{name}.npy", getattr(findings, name))
                for name in _TABLES:
                    (draft.path / f"{name}.json").write_bytes(_to_json(getattr(findings, name)).encode())
                draft.facts.update(
                    title=findings.title, cuts=findings.cuts, settings=findings.settings, notes=findings.notes
                )
            # For people, and outside the seal, so that saving it from a spreadsheet harms nothing.
            (staging / "ranking.tsv").write_bytes(sheet(findings.table).encode())
            for entry in folder.iterdir() if folder.exists() else ():
                if not (staging / entry.name).exists():
                    (shutil.copytree if entry.is_dir() else shutil.copy2)(entry, staging / entry.name)

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> Self:
        """Open a saved result. Every file is checked, and nothing in it is executed."""
        return cls(load_findings(Path(folder)))

    def __repr__(self) -> str:
        settings, changed = self.settings, int(self.table.changed.sum())
        return (
            f"<Result {self.findings.title}: {changed:,} of {len(self.table):,} words changed "
            f"({settings['model']}, {settings['threshold']})>"
        )


def load_findings(folder: Path) -> Findings:
    facts = _FORMAT.read(folder)
    return Findings(
        corpus=Corpus(folder / "corpus", verify=False).hold(),
        spaces=read_spaces(folder / "vectors", verify=False),
        **{name: np.load(folder / f"{name}.npy") for name in _ARRAYS},
        **{name: _from_json((folder / f"{name}.json").read_bytes()) for name in _TABLES},
        **facts,
    )


def check_free(folder: Path) -> None:
    """Refuse to save over anything but an earlier result."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        manifest = folder / MANIFEST
        if not (manifest.is_file() and _FORMAT.name.encode() in manifest.read_bytes()[:100]):
            raise InputError(f"{folder} exists and is not a saved result. Save to a new or an empty folder.")


def _to_json(table: pd.DataFrame) -> str:
    """Python's own JSON keeps every digit of a float, and the word `null` a word."""
    columns = {
        name: {
            "type": {"f": "float64", "i": "int64"}.get(values.dtype.kind, "str"),
            "values": [None if pd.isna(v) else v for v in values.tolist()],
        }
        for name, values in table.items()
    }
    return json.dumps(columns, ensure_ascii=False)


def _from_json(text: bytes) -> pd.DataFrame:
    columns = json.loads(text)
    return pd.DataFrame(
        {name: pd.Series(column["values"], dtype=column["type"]) for name, column in columns.items()}
    )

"""Answer archives in the forms that SemEval-2020 Task 1 and DIACR-Ita ask for."""

import zipfile
from collections.abc import Mapping
from pathlib import Path

from lexshift.datasets.benchmarks import DIACR_ITA, SEMEVAL
from lexshift.files import atomic
from lexshift.outputs import Outputs


def write_answers(
    labels: Mapping[str, Mapping[str, int]],
    scores: Mapping[str, Mapping[str, float]],
    folder: Path,
    overwrite: bool = False,
) -> list[Path]:
    """Write `semeval.zip` and `diacr-ita.zip`, each if it has answers, and return their paths.

    `labels` and `scores` give each benchmark's words; 1 and high scores mean change. DIACR-Ita takes no
    scores. The same answers give the same bytes.
    """
    semeval = {}
    for benchmark in SEMEVAL:
        language = benchmark.removeprefix("semeval-")
        if labels.get(benchmark):
            semeval[f"answer/task1/{language}.txt"] = _lines(labels[benchmark], "\t")
        if scores.get(benchmark):
            semeval[f"answer/task2/{language}.txt"] = _lines(scores[benchmark], "\t")
    archives = {folder / "semeval.zip": semeval} if semeval else {}
    if labels.get(DIACR_ITA):
        archives[folder / "diacr-ita.zip"] = {"answer.txt": _lines(labels[DIACR_ITA], " ")}
    with Outputs(overwrite).writing(*archives):
        for path, files in archives.items():
            write_zip(path, files)
    return list(archives)


def _lines(values: Mapping[str, float], separator: str) -> str:
    return "".join(f"{word}{separator}{values[word]}\n" for word in sorted(values))


def write_zip(path: Path, files: dict[str, str]) -> None:
    # A fixed date and system, and no compression, whose bytes would depend on the zlib at hand.
    with atomic(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        for name, text in sorted(files.items()):
            member = zipfile.ZipInfo(name, date_time=(1980, 1, 1, 0, 0, 0))
            member.create_system, member.external_attr = 3, 0o100644 << 16
            archive.writestr(member, text.encode())

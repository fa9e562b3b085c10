"""Benchmarks' folder layouts: SemEval-2020 Task 1's, that of its trial data, and the usage layout."""

from dataclasses import dataclass
from pathlib import Path

from lexshift.errors import InputError, listed
from lexshift.readers.usage import PARTS, part_of, usage_tops

PERIODS = ("corpus1", "corpus2")
_EXPECTED = (
    "It needs corpus1/lemma/*.txt.gz and corpus2/lemma/*.txt.gz, "
    "and may have targets.txt, truth/binary.txt and truth/graded.txt."
)


@dataclass(frozen=True)
class Layout:
    """`top` holds the periods' folders; `lists` has those of `targets`, `binary` and `graded` that exist."""

    top: Path
    lists: dict[str, Path]

    @property
    def layers(self) -> list[str]:
        return [name for name in ("lemma", "token") if all((self.top / p / name).is_dir() for p in PERIODS)]

    def text(self, layer: str, where: str) -> dict[str, dict[str, Path]]:
        """Each period's files. Without folders for layers, they stand in the period's own folder."""
        if self.layers and layer not in self.layers:
            raise InputError(
                f"{where} has no {layer} text. Set reading.layer to {self.layers[0]} in its card."
            )
        text = {period: files_in(self.top / period / (layer if self.layers else "")) for period in PERIODS}
        for period, files in text.items():
            if not files:
                raise InputError(f"{where} has no text in {period}. {_EXPECTED}")
        return text


@dataclass(frozen=True)
class UsageLayout(Layout):
    """DWUG's layout. Its tables hold the periods, the targets and the gold, so they all count as text."""

    def text(self, layer: str, where: str) -> dict[str, dict[str, Path]]:
        files = files_in(self.top).items()
        return {"usage": {name: path for name, path in files if any(part_of(name, part) for part in PARTS)}}


def find_usage_layout(folder: Path, where: str, part: str = "") -> UsageLayout:
    """The one usage layout in `folder` or, of several, the one under a folder named `part`."""
    tops = usage_tops(folder)
    if len(tops) > 1 and part:
        tops = [top for top in tops if part in top.split("/")] or tops
    if not tops:
        raise InputError(f"{where} is not in the usage layout. It needs data/LEMMA/uses.csv or usages.jsonl.")
    if len(tops) > 1:
        raise InputError(
            f"{where} holds several datasets: {listed(tops)}. "
            "Give one of these folders, or name it under source.part in the card."
        )
    return UsageLayout(folder / tops[0], {})


def find_layout(folder: Path, where: str | None = None) -> Layout:
    """The layout in `folder` or in its one top folder. Messages call the folder `where`."""
    where = where or str(folder)
    tops = layout_tops(folder) or layout_tops(folder / "corpora")
    if not tops and usage_tops(folder):
        raise InputError(f"{where} is in the usage layout. Put `layout: usage` under `source` in its card.")
    if not tops:
        raise InputError(
            f"{where} is not in SemEval's layout. {_EXPECTED} For other text, see `lexshift data add`."
        )
    if len(tops) > 1:
        names = [top.relative_to(folder).as_posix() for top in tops]
        raise InputError(f"{where} holds several datasets. Give one of its folders: {listed(names)}.")
    top = tops[0]
    if not (top / PERIODS[1]).is_dir():
        raise InputError(f"{where} has only one period. {_EXPECTED}")
    if is_trial_language(top):
        base, file = top.parent.parent, f"{top.name}.txt"
        paths = base / "targets" / file, base / "truth/task1" / file, base / "truth/task2" / file
    else:
        paths = top / "targets.txt", top / "truth/binary.txt", top / "truth/graded.txt"
    roles = zip(("targets", "binary", "graded"), paths, strict=True)
    return Layout(top, {role: path for role, path in roles if path.is_file()})


def layout_tops(folder: Path) -> list[Path]:
    """`folder` if it holds a first period, or else its subfolders that do."""
    if (folder / PERIODS[0]).is_dir():
        return [folder]
    return sorted(path.parent for path in folder.glob(f"[!.]*/{PERIODS[0]}") if path.is_dir())


def is_trial_language(folder: Path) -> bool:
    """Whether this is `corpora/LANGUAGE` of the trial data, which keeps targets and gold further up."""
    return (
        folder.parent.name == "corpora"
        and (folder.parent.parent / "targets" / f"{folder.name}.txt").is_file()
    )


def files_in(folder: Path) -> dict[str, Path]:
    """The files under a folder by relative name, without the hidden ones that file managers leave."""
    files = {
        path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*")) if path.is_file()
    }
    return {name: path for name, path in files.items() if "/." not in f"/{name}"}

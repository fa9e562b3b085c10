"""The tables and figures as files, in a folder that may hold a user's files too."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from lexshift.compare.comparison import Comparison
from lexshift.compare.headline import dvc_metrics
from lexshift.files import atomic, file_digest, write_json
from lexshift.outputs import Outputs
from lexshift.views.figures import Picture
from lexshift.views.latex import document, latex, latex_figure
from lexshift.views.sheets import sheet
from lexshift.views.tables import Table

INDEX = ".lexshift-report.json"
"""Lists the files of the last report with their checksums. No other file is ever deleted."""

_VERSION = 1


def write_folder(
    out: Path,
    comparison: Comparison,
    tables: Sequence[Table],
    pictures: Sequence[Picture],
    sheets: Mapping[str, pd.DataFrame],
    overwrite: bool,
) -> None:
    """`sheets` are further CSV files, by their paths."""
    markdown = {f"markdown/{table.name}.md": table.markdown() for table in tables}
    links = [f"![{name.replace('_', ' ')}](figures/{name}.png)\n" for name, _, _ in pictures]
    floats = {f"latex/{table.name}.tex": latex(table) for table in tables}
    floats |= {f"latex/figure_{name}.tex": latex_figure(name, caption) for name, caption, _ in pictures}
    texts = {
        **markdown,
        **{f"csv/{table.name}.csv": table.csv() for table in tables},
        **{path: sheet(frame, ",") for path, frame in sheets.items()},
        **floats,
        "report.md": "\n".join(["# Results\n", *markdown.values(), *links]),
        "report.tex": document(list(floats)),
        "metrics.json": json.dumps(dvc_metrics(comparison), indent=1, ensure_ascii=False) + "\n",
    }
    files = {name: text.encode() for name, text in texts.items()}
    for name, _, forms in pictures:
        files |= {f"figures/{name}.{suffix}": content for suffix, content in forms.items()}
    _replace_own_files(out, files, overwrite)


def _replace_own_files(out: Path, files: Mapping[str, bytes], overwrite: bool) -> None:
    """The index travels with the folder, so the last report is recognised on any machine."""
    before = _written_before(out)
    checksums = {name: hashlib.sha256(content).hexdigest() for name, content in sorted(files.items())}
    found = {name: file_digest(out / name) for name in (*before, *files) if (out / name).is_file()}
    for name in sorted(files.keys() & found.keys()):
        if found[name] not in (before.get(name), checksums[name]):
            Outputs(overwrite).check(out / name)
    for name in found.keys() - files.keys():
        if found[name] == before[name] and (out / name).resolve().is_relative_to(out.resolve()):
            (out / name).unlink()
    for name, content in files.items():
        with atomic(out / name) as draft:
            draft.write_bytes(content)
    write_json(out / INDEX, {"version": _VERSION, "files": checksums})


def _written_before(out: Path) -> dict[str, str]:
    try:
        return dict(json.loads((out / INDEX).read_bytes())["files"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}

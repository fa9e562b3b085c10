"""Decide whose a sheet's labels are, and store them. No one's work may count as a second annotator's."""

from lexshift.errors import InputError, counted, warn
from lexshift.files import digest
from lexshift.labels.sheet import Sheet
from lexshift.labels.store import LABEL, Annotations
from lexshift.labels.stored import Columns
from lexshift.readers.document import column_key

_FEWEST_FOR_DOUBT = 20  # two people may well agree on fewer uses


def take_sheet(annotations: Annotations, sheet: Sheet, by: str, replace: bool) -> None:
    """Store a sheet's labels as those of the annotator `by`, who may be nameless."""
    by, name = column_key(by), digest(str(sheet.path.resolve()), sheet.labels)
    with annotations.editing():
        # Version 1 of the store did not note its sheets.
        is_known = (not annotations.sheets or not sheet.is_blind) and _is_stored(annotations, sheet)
        if (earlier := annotations.sheets.get(name, "" if is_known else by)) != by:
            if not replace:
                how = f"as the labels of {earlier}" if earlier else "without --by"
                raise InputError(
                    f"{sheet.path} was taken before, {how}, and would agree with itself. "
                    "To move its labels to this annotator, add --replace. If a second person really gave "
                    f"the same labels, rename their column to {LABEL}_NAME."
                )
            for word, columns in sheet.labels.items():
                for column, labels in columns.items():
                    annotations.set_labels(word, _column(column, earlier), dict.fromkeys(labels, ""))
        own = {word: _own_labels(sheet, word, annotations.labels_of(word), by) for word in sheet.labels}
        remedy = "To correct them, add --replace; if they are another's, --by NAME."
        annotations.add_labels(own, sheet.path, None if replace else remedy)
        annotations.sheets[name] = by


def _own_labels(sheet: Sheet, word: str, stored: Columns, by: str) -> Columns:
    """A word's labels by their stored column, without those that the concordance had merely shown."""
    known, own = {column_key(column): column for column in stored}, Columns()
    for column, labels in sheet.labels[word].items():
        shown = {} if sheet.is_blind else stored.get(known.get(column_key(column), ""), {})
        name = known.get(column_key(name := _column(column, by)), name)
        repeated = labels.keys() & shown.keys()
        if repeated and shown is not stored.get(name) and all(labels[use] == shown[use] for use in repeated):
            warn(
                f"{sheet.path}: {counted(len(repeated), 'label')} in {column} only repeat stored ones, "
                f"and were not taken again. If a second person gave them, rename the column to {name}."
            )
            labels = {use: label for use, label in labels.items() if use not in repeated}
        elif len(labels) >= _FEWEST_FOR_DOUBT and name not in stored and labels in stored.values():
            warn(f"{sheet.path} has exactly another annotator's labels of {word!r}. Is it a copy?")
        own.setdefault(name, {}).update(labels)
    return own


def _column(column: str, by: str) -> str:
    """The name under which the annotator `by` has a sheet's column."""
    rest = column.removeprefix(LABEL).lstrip("_")
    return "_".join(filter(None, [LABEL, by, "" if rest == by else rest]))


def _is_stored(annotations: Annotations, sheet: Sheet) -> bool:
    """Whether every label of the sheet is already stored, in the column that the sheet names."""
    return all(
        labels.items() <= annotations.labels_of(word).get(column, {}).items()
        for word, columns in sheet.labels.items()
        for column, labels in columns.items()
    )

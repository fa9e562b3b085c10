"""`lexshift spellings`."""

from lexshift.cli.explain import From, ModelName, open_source
from lexshift.errors import counted
from lexshift.progress import note


def spellings(source: From, model: ModelName = None) -> None:
    """List every spelling that was counted as another word's, the commonest first."""
    from lexshift.views.sheets import sheet

    table = open_source(source, model, verify="if newer").corpus.spellings_joined()
    cells = table.astype(object).where(table.notna(), None)
    print(sheet(cells, for_spreadsheets=False), end="", flush=True)
    note(f"{counted(len(table), 'spelling')}.")

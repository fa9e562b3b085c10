"""Small grids of real jobs."""

from corpora import TARGETS
from lexshift.engine.jobs import plan
from lexshift.engine.settings import Settings

FIVE_MODELS = ("tri", "dwe", "twec", "op", "tr")


def small_plan(corpus, name, changes=(), targets=TARGETS):
    small = {f"{model}.dim": 40 for model in (*FIVE_MODELS, "tr-all")}
    return plan(corpus, targets, Settings().updated({"runs": 2, **small, **dict(changes)}), name)


def jobs_of(*plans):
    return [job for runs in plans for jobs in runs for job in jobs]


def stored_files(store):
    """The bytes of everything in a store but its locks."""
    files = store.folder.glob("[!.]*/*")
    return {file.relative_to(store.folder): file.read_bytes() for file in files}

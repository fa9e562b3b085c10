"""Small grids of real jobs."""

from corpora import TARGETS
from lexshift.engine.jobs import plan
from lexshift.engine.settings import Settings

FIVE_MODELS = ("tri", "dwe", "twec", "op", "tr")


def small_settings(changes=()):
    small = {f"{model}.dim": 40 for model in (*FIVE_MODELS, "tr-all")}
    return Settings().updated({"runs": 2, **small, **dict(changes)})


def small_plan(corpus, name, changes=(), targets=TARGETS):
    return plan(corpus, targets, small_settings(changes), name)


def jobs_of(*plans):
    return [job for runs in plans for jobs in runs for job in jobs]


def stored_files(cache):
    """The bytes of everything in a cache but its locks."""
    files = cache.folder.glob("[!.]*/*")
    return {file.relative_to(cache.folder): file.read_bytes() for file in files}

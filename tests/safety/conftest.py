from cli.conftest import lexshift  # noqa: F401
from pipeline.projects import own_store  # noqa: F401

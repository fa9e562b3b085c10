from pipeline.projects import own_store  # noqa: F401

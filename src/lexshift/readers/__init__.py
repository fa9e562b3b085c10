"""Users' files in, `Document`s out: one thin reader for each format."""

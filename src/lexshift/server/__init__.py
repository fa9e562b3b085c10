"""The workbench: the report in a browser, with a server behind it that only routes and calls."""

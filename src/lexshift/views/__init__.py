"""Everything that is made for people: pages, terminal output, sheets, LaTeX and figures."""

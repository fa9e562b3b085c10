import sys
import warnings

import pytest

from lexshift.cli import main


@pytest.fixture
def lexshift(tmp_path, monkeypatch, capsys):
    """Runs a command in an empty folder, checks its exit code, and returns its output, or else its error."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(warnings, "formatwarning", warnings.formatwarning)  # `main` replaces it

    def run(command, *paths, code=0):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["lexshift", *command.split(), *map(str, paths)])
        with pytest.raises(SystemExit) as ending:
            main()
        out, error = capsys.readouterr()
        assert ending.value.code == code, error
        return out + error if code else out

    return run

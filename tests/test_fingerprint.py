import pytest

from lexshift import fingerprint as module


@pytest.mark.parametrize(
    "statement",
    [
        "from lexshift.low.part import name",
        "from lexshift.low import part",
        "from lexshift.low import (\n    part,\n)",
    ],
)
def test_it_follows_every_form_of_import_into_the_packages_named(tmp_path, monkeypatch, statement):
    monkeypatch.setattr(module, "_PACKAGE", tmp_path)
    (tmp_path / "low").mkdir()
    (tmp_path / "low" / "__init__.py").touch()
    (tmp_path / "top.py").write_text(statement)
    fingerprints = []
    for value in (1, 2):
        (tmp_path / "low" / "part.py").write_text(f"name = {value}")
        fingerprints.append([module.fingerprint.__wrapped__("top", follow=names) for names in (("low",), ())])
    assert fingerprints[0][0] != fingerprints[1][0]
    assert fingerprints[0][1] == fingerprints[1][1]

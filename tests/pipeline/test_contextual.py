"""`contextual` in the pipeline's stages, on a benchmark with human senses."""

import pytest
from pipeline.projects import new_project

from corpora import CHANGED, TARGETS, topical
from lexshift.models import Contextual
from lexshift.project.records import Record
from lexshift.project.stored import stored_result

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")  # the texts are tiny


def write_usage_folder(folder):
    for word in TARGETS:
        uses, clusters = (
            ["lemma\tgrouping\tidentifier\tcontext\tindexes_target_token"],
            ["identifier\tcluster"],
        )
        for period, sentences in enumerate(topical(sentences=900)):
            for number, words in enumerate(words for words in sentences if word in words):
                start, name = (
                    len("".join(f"{w} " for w in words[: words.index(word)])),
                    f"{word}-{period}-{number}",
                )
                uses.append(f"{word}\t{period}\t{name}\t{' '.join(words)}\t{start}:{start + len(word)}")
                clusters.append(f"{name}\t{period * (word in CHANGED)}")
        for file, lines in ((f"data/{word}/uses.csv", uses), (f"clusters/opt/{word}.csv", clusters)):
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_text("\n".join(lines) + "\n")


def test_the_stages_record_ari_and_keep_the_senses_for_every_model(tmp_path, capsys, monkeypatch):
    models = ["contextual", "tri"]
    folder = new_project(tmp_path / "project")
    folder.set_params(
        datasets=["uses"], models=models, thresholds=["senses", "confirmed", "calibrated"], runs=2
    )
    folder.set_params(contextual={"encoder": "corpus"}, tri={"dim": 20})
    write_usage_folder(folder.path / "corpora/uses")
    (folder.path / "data/uses.yaml").write_text("source: {folder: corpora/uses, layout: usage}\n")
    training = [("train", "uses", model, "--jobs", 1) for model in models]
    for stage in (["check"], ["fetch", "uses"], ["encode", "uses"], *training, ["evaluate"]):
        folder.lexshift("stage", *stage)

    records = [Record.read(folder.path / "artifacts/records/uses" / model) for model in models]
    entries = [entry for record in records for entry in record.entries]
    runs = {(entry.params["model"], entry.params.get("threshold")): entry.metrics for entry in entries}
    assert ("tri", "senses") not in runs
    assert "ari" not in runs["tri", None]
    assert runs["contextual", None]["ari_several"] > 0.9
    assert runs["contextual", None]["share_split"] == 0
    assert runs["contextual", "senses"]["accuracy"] == runs["contextual", "confirmed"]["accuracy"] == 1

    assert stored_result(folder.project, "uses", "tri").analysis.inventory.of("the").sampled == [100, 100]
    monkeypatch.setattr(Contextual, "survey", None)  # the targets' senses came with the runs
    capsys.readouterr()
    folder.lexshift("explain", "mouse", "--from", "uses", "--model", "tri", "--senses")
    assert "It gained a sense and lost one." in capsys.readouterr().out

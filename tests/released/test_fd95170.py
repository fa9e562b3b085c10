"""What the release fd95170 stored still opens whole, with the values that it stored."""

import threading
from dataclasses import replace

import pandas as pd
import pytest
import requests
from released import common, make_fd95170
from released.test_promises import assert_shows, project_of, recorded, unpacked

import lexshift
from lexshift.encoders.manifest import manifests
from lexshift.errors import LexshiftWarning
from lexshift.server.app import workbench

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")  # the text is tiny
RELEASE, NONE = "fd95170", "none of these"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return unpacked(RELEASE, "results", tmp_path_factory.mktemp("old"))


def assert_learnt(found, shown, are_two_meanings):
    """The labels and examples are stored. The guesses are made anew, and now reach uses that had no sense."""
    for word, old in shown.items():
        names, old_names = ([n for n in own["shares"]["name"] if n != NONE] for own in (found[word], old))
        assert names == old_names
        uses, old_uses = (pd.DataFrame(own["concordance"]) for own in (found[word], old))
        assert uses.drop(columns="predicted").equals(old_uses.drop(columns="predicted"))
        agrees = uses.predicted == old_uses.predicted if are_two_meanings else uses.predicted != NONE
        assert agrees[old_uses.predicted != NONE].mean() > 0.9
        assert (uses.predicted == NONE).mean() < (old_uses.predicted == NONE).mean() + 0.1


@pytest.mark.parametrize("name", make_fd95170.RESULTS)
def test_a_result_keeps_its_values_senses_names_labels_and_learnt_words(results, name):
    shown = recorded(RELEASE, "results")[name]
    lexshift.load(results / name).report(page := results / f"{name}.html")
    assert "first sense" in page.read_text("utf-8")
    for _ in ("as it was", "and saved again in its place"):
        result = lexshift.load(results / name)
        assert_shows(result, shown)
        assert set(shown["notes"]) <= set(result.notes)
        found = make_fd95170.annotated(result)
        for part in ("by_id", "concordance"):
            assert found[part] == shown[part], part
        summary, old = (pd.DataFrame(own["summary"], dtype=object) for own in (found, shown))
        assert summary.drop(columns=["low", "high"]).equals(old.drop(columns=["low", "high"]))
        # An interval now allows for labels that share a document.
        widening = pd.concat([old.low - summary.low, summary.high - old.high]).dropna()
        assert widening.between(-1e-9, 0.1).all()
        assert [(n, counts) for n, _, counts in found["senses"]] == [(n, c) for n, _, c in shown["senses"]]
        # The first and the last group use the words alike, so there the two taught senses are one meaning.
        assert_learnt(make_fd95170.learnt(result), shown["learnt"], are_two_meanings=name != "groups")
        result.save(results / name)


def test_a_result_keeps_its_respelling_and_what_was_set_aside(results):
    corpus = lexshift.load(results / "cured").corpus
    assert corpus.find("gula") == corpus.find("gulla") is not None
    assert (corpus.sizes.sum(), sum(len(corpus.whole.tokens(period)) for period in (0, 1))) == (7160, 15412)


def test_a_project_keeps_its_labels_and_runs_and_trains_no_static_model_again(tmp_path, capsys):
    def printed(*arguments):
        project.lexshift(*arguments, "--from", "letters")
        return set(capsys.readouterr().out.replace("\n", "\t").split("\t"))

    project = project_of(RELEASE, tmp_path)
    trained, logged = project.stored_runs(), {run.info.run_id for run in project.all_runs()}
    assert {"predicted", "sky", "net"} <= printed("uses", "cloud")
    assert "first sense" in printed("senses", "mouse")
    for model in ("contextual", "twec", "dwe"):
        assert "called changed" in " ".join(printed("explain", "cloud", "--model", model))
    project.lexshift("compare")
    assert {"twec", "contextual", "dwe"} <= set(capsys.readouterr().out.lower().split())

    project.lexshift("run", "letters", "--model", "dwe", "--dim", "8", "--threshold", "mu")
    project.lexshift("run", "letters", "--model", "twec")
    assert project.stored_runs() == trained
    assert {run.info.run_id for run in project.all_runs()} == logged


def test_a_workbench_folder_keeps_its_studies_and_labels(tmp_path):
    shown, folder = recorded(RELEASE, "workbench"), unpacked(RELEASE, "workbench", tmp_path)
    server, address = workbench(folder, 0)
    threading.Thread(target=server.serve_forever).start()
    with server, requests.Session() as web:
        web.trust_env, result = False, address + "result/results/my letters/-/"  # no proxy
        try:
            studies, [failed] = web.get(address + "studies").json(), shown["state"]["unfinished"]
            assert [own["place"] for own in studies if own["state"] == "ready"] == shown["state"]["results"]
            [now] = (own for own in studies if own["state"] != "ready")
            assert all(now[key] == failed[key] for key in ("name", "study", "command"))
            assert now["fault"]["text"] in failed["said"][-1]
            assert "cloud" in web.get(result).text
            for word, uses in shown["uses"].items():
                found = web.get(result + "uses", params={"word": word}).json()
                assert found["total"] == uses["total"]
                for old, new in zip(uses["rows"], found["rows"], strict=True):
                    if "predicted" in old:  # `sense` was the model's even where the user's were learnt
                        old["sense"] = old["label"] or old["predicted"]
                    assert all(new[name] == old[name] for name in old.keys() - {"confidence"})
                assert web.get(result + "word", params={"word": word, "history": 1}).ok
            assert web.post(address + "preview", json=shown["state"]["unfinished"][0]["study"]).ok
        finally:
            server.shutdown()
    assert (folder / "results/my letters.words.txt").read_text().split() == common.TARGETS


def test_the_senses_of_a_former_encoder_stay_and_the_present_one_reads_the_other_uses(tmp_path):
    shown = recorded(RELEASE, "encoded")
    result = lexshift.load(unpacked(RELEASE, "encoded", tmp_path).with_name("results") / "banks")
    assert result.senses("bank").by_id == shown and len(shown) == 30
    with pytest.warns(LexshiftWarning, match="An earlier lexshift made this result"):
        uses = result.uses("bank", senses=True)
    assert shown.items() < result.senses("bank").by_id.items()
    assert (uses.sense == "money").tolist() == [False] * 45 + [True] * 45
    assert result.senses("cat").senses


@pytest.mark.filterwarnings("ignore:An earlier lexshift made this result")
def test_a_word_that_one_encoder_read_in_part_is_finished_by_the_next(tmp_path, monkeypatch):
    folder = unpacked(RELEASE, "encoded", tmp_path).with_name("results") / "banks"
    with monkeypatch.context() as former:
        former.setitem(manifests(), "english", replace(manifests()["english"], context_depth=5))
        former.setattr("lexshift.senses.reading._AMPLE_USES", 60)
        part = lexshift.load(folder).explain("bank").senses.by_id
    assert 60 <= len(part) < 90
    result = lexshift.load(folder)
    assert result.senses("bank").by_id == part
    assert (result.uses("bank", senses=True).sense == "money").tolist() == [False] * 45 + [True] * 45
    assert part.items() < result.senses("bank").by_id.items()

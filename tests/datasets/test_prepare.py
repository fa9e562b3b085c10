import shutil
from collections import Counter

import pytest
from standins import BENCHMARKS, SEMEVAL, stand_in, write_all, write_files, write_semeval_folder

from lexshift.datasets.card import load_card, make_card
from lexshift.datasets.dataset import Dataset
from lexshift.datasets.prepare import prepare
from lexshift.errors import DamagedError, InputError, LexshiftWarning

pytestmark = pytest.mark.filterwarnings("ignore:The corpus is too small")

OWN = {
    "corpora/own/1900.txt": b"The plane is flat. The river is wide.\n",
    "corpora/own/2000.txt": b"The plane is late. The river is wide.\n",
}

pytestmark = pytest.mark.filterwarnings("ignore:.*These targets")  # the texts here are tiny


def own(root, **keys):
    write_files(root, OWN)
    return make_card("own", source={"paths": list(OWN)}, **keys)


def varied(name, /, **keys):
    return make_card(**load_card(name).model_dump() | keys)


def files_under(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", BENCHMARKS)
def test_each_benchmark_is_read_whole(tmp_path, build, name):
    write_all(tmp_path / "corpora", sentences=150)
    dataset, truth = build(load_card(name)), stand_in(name, sentences=150)
    for period, sentences in enumerate(truth.periods):
        count = len(dataset.corpus.offsets(period)) - 1
        assert [dataset.corpus.sentence_words(period, index) for index in range(count)] == sentences
    assert (dataset.targets, dataset.binary) == (truth.targets, truth.binary)
    assert dataset.graded == (truth.graded if name in SEMEVAL else {})
    assert (dataset.label, dataset.benchmark, dataset.stand_in, dataset.planted) == (name, name, False, False)


@pytest.mark.parametrize("name", BENCHMARKS)
def test_the_stand_ins_changed_targets_change_their_company(name):
    data = stand_in(name)
    for target, changed in data.binary.items():
        early, late = (
            {word for word, _ in Counter(w for s in period if target in s for w in s).most_common(20)}
            for period in data.periods
        )
        assert (len({word for word in early & late if len(word) > 2}) < 3) == bool(changed)


def test_the_layer_chooses_tokens(tmp_path, build):
    write_all(tmp_path / "corpora", sentences=150)
    italian = build(varied("diacr-ita", name="italian", reading={"format": "vertical", "layer": "token"}))
    assert "topoi" in italian.corpus.words
    with pytest.raises(
        InputError, match=r"No target is used in more than one period: bread_nn \(nearest: bread"
    ):
        build(varied("semeval-english", reading={"layer": "token"}))
    with pytest.raises(InputError, match="no token text"):
        build(varied("semeval-latin", reading={"layer": "token"}))


@pytest.mark.parametrize("name", ["own", "semeval-german", "diacr-ita", "folder", "planted"])
def test_outputs_are_the_same_bytes_anywhere(tmp_path, build, name):
    outputs = []
    for root in (tmp_path / "here", tmp_path / "far/away"):
        if name == "own":
            card = own(root, targets=["plane"])
        elif name in ("folder", "planted"):
            card = load_card(str(write_semeval_folder("semeval-latin", root / "latin-rebuilt")))
            card = make_card(**card.model_dump() | {"plant": {"targets": 4} if name == "planted" else None})
        else:
            write_all(root / "corpora", sentences=100)
            card = load_card(name)
        dataset = build(card, root)
        outputs.append(files_under(root / "out"))
    assert outputs[0] == outputs[1]
    if name == "folder":
        assert (dataset.label, dataset.stand_in) == ("latin-rebuilt (stand-in for semeval-latin)", True)
    if name == "planted":
        assert (dataset.label, dataset.benchmark, len(dataset.binary)) == ("latin-rebuilt (planted)", "", 4)


def test_own_text_is_not_copied_and_must_not_change_between_the_steps(tmp_path, build):
    card = own(tmp_path)
    assert build(card).targets == []
    assert [path.name for path in (tmp_path / "out/fetched").iterdir()] == ["manifest.json"]
    (tmp_path / "corpora/own/1900.txt").write_text("The plane is gone.")
    with pytest.raises(InputError, match="changed since it was fetched"):
        prepare(card, tmp_path, tmp_path / "out/fetched", tmp_path / "again")
    shutil.rmtree(tmp_path / "corpora")
    with pytest.raises(InputError, match=r"1900\.txt, which does not exist"):
        build(card)


def test_gold_changes_the_digest_but_no_byte_of_the_corpus(tmp_path, build):
    (tmp_path / "gold.txt").write_text("plane\t1\nriver\t0\n")
    first = build(own(tmp_path, targets=["Plane", "river"], binary="gold.txt"))
    corpus = files_under(first.corpus.path)
    second = build(own(tmp_path, binary={"Plane": 0, "river": 0}))
    assert first.binary == {"Plane": 1, "river": 0}
    assert first.targets == second.targets and first.digest != second.digest
    assert files_under(second.corpus.path) == corpus


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"targets": ["plaen"]}, r"No target is used in more than one period: plaen \(nearest: plane"),
        ({"targets": ["plane"], "binary": {"plane": 1, "Plane": 0}}, "both 'plane' and 'Plane'"),
        ({"targets": ["plane"], "graded": {"river": 0.5}}, "graded gold has none of the targets"),
        ({"targets": "absent.txt"}, r"absent\.txt, which does not exist"),
    ],
)
def test_wrong_lists_are_refused(tmp_path, build, keys, message):
    with pytest.raises(InputError, match=message):
        build(own(tmp_path, **keys))
    assert {path.name for path in (tmp_path / "out").iterdir()} <= {"fetched"}


def test_lists_that_partly_fit_get_warnings(tmp_path, build):
    with pytest.warns(LexshiftWarning) as caught:
        dataset = build(own(tmp_path, targets=["plane", "rivr"], binary={"plane": 1, "wide": 0}))
    said = " ".join(str(warning.message) for warning in caught)
    assert "rivr (nearest: river)" in said and "left out: wide" in said and "not evaluated: rivr" in said
    assert (dataset.targets, dataset.binary) == (["plane", "rivr"], {"plane": 1})


@pytest.mark.parametrize("file", ["gold.json", "corpus/tokens-0.i32"])
def test_opening_checks_every_file(tmp_path, build, file):
    digest, folder = build(own(tmp_path)).digest, tmp_path / "out/dataset"
    dataset = Dataset.open(folder, tmp_path / "scratch")
    assert (dataset.digest, dataset.corpus.scratch) == (digest, tmp_path / "scratch")
    (folder / file).write_bytes(b"{}")
    with pytest.raises(DamagedError, match=file):
        Dataset.open(folder)


def test_sotu(build):
    dataset = build(load_card("sotu"))
    corpus = dataset.corpus
    assert corpus.periods == ("1790-1899", "1946-2026")
    assert [len(corpus.document_starts(period)) for period in (0, 1)] == [111, 81]
    assert "1790-Washington" in corpus.sentence(0, 0).document and corpus.sentence(0, 0).date == "1790"
    assert corpus.counts[:, [corpus.find(target) for target in dataset.targets]].min() >= 40
    assert (dataset.binary, dataset.graded, dataset.benchmark) == ({}, {}, "")


def test_sotu_planted(build):
    dataset = build(load_card("sotu-planted"))
    assert dataset.planted and dataset.label == "sotu-planted"
    assert set(dataset.targets) == set(dataset.binary) == set(dataset.graded)
    assert set(dataset.binary.values()) == {0, 1}


def test_the_trial_layout(shared_data, build):
    dataset = build(load_card(str(shared_data / "semeval-trial/corpora/latin")))
    assert (dataset.name, dataset.benchmark) == ("semeval-trial-latin", "")
    assert list(dataset.binary) == list(dataset.graded) == dataset.targets != []

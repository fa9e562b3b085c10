import json
from pathlib import Path

import pytest
from scipy.stats import spearmanr

from corpora import corpus_of
from lexshift.errors import LexshiftWarning
from lexshift.models import MODELS

LANGUAGES = {"english": "eng", "german": "ger", "latin": "lat", "swedish": "swe"}
FILES = {
    "cosines": "plane_nn\t0.1\nFluß\t0.5\nc\t0.7\nd\t0.9\n",
    "others": "x\t0.9\ny\t0.92\nz\t0.94\n",
    "gold": "d 0\nc 1\nFluß 1\nplane_nn 1\n",
    "graded": "d 0.0\nc 0.6\nFluß 0.4\nplane_nn 1.0\n",
    "labels": "plane_nn\t1\nFluß\t0\nc\t0\nd\t1\n",
    "annotated": "word,label,note\nc,0,\nd,1,new sense\n",
    "short": "c\t1\nd\t0\n",
    "equal": "plane_nn\t0.3\nFluß\t0.3\nc\t0.3\nd\t0.3\n",
    "nan": "a\t0.1\nb\tnan\nc\t0.3\n",
    "empty": "",
    "detected": "word\tsimilarity\tscore\tchanged\na\t0.1\t0.9\t1\nb\t0.8\t0.2\t0\nc\t0.9\t0.1\t0\n",
    "searched": "word,score,changed,count_1\na,4.2,1,50\nb,0.3,0,50\nrare,,0,1\nc,-0.5,0,50\n",
    "distances": "word,distance\na,0.9\nb,0.2\nc,0.1\n",
    "similarities": "word,similarity\na,0.9\nb,0.2\nc,0.1\n",
    "euclidean": "a\t12\nb\t3\nc\t1\n",
}


@pytest.fixture(autouse=True)
def files(lexshift):
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")


def labels(output):
    return "".join(line.split("\t")[1] for line in output.splitlines())


def values(path):
    return {word: float(value) for word, value in map(str.split, path.read_text("utf-8").splitlines())}


def test_label_prints_each_word_as_it_was_given(lexshift):
    assert lexshift("label cosines") == "plane_nn\t1\nFluß\t0\nc\t0\nd\t0\n"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("cosines --threshold mu", "1100"),
        ("cosines --threshold mu --distance", "0011"),
        ("cosines --threshold mu+sigma", "1110"),
        ("cosines --threshold fixed:0.7", "1100"),
        ("cosines --threshold fixed:0.7 --distance", "0001"),
        ("cosines --threshold mu:dictionary --dictionary others", "1111"),
        ("cosines --threshold mu:pooled --pool others", "1110"),
        ("cosines --threshold mu:pooled --pool others --pool ./cosines --pool cosines", "1110"),
        ("equal --threshold mu+sigma", "0000"),
        ("detected", "100"),
        ("detected --distance", "100"),
        ("searched", "1000"),
        ("distances", "100"),
        ("similarities --threshold mu", "011"),
        ("euclidean", "100"),
        ("distances --distance", "100"),
        ("euclidean --distance", "100"),
    ],
)
def test_label_applies_the_threshold(lexshift, options, expected):
    assert labels(lexshift(f"label {options}")) == expected


def test_the_oracle_is_called_one(lexshift):
    with pytest.warns(LexshiftWarning, match="oracle"):
        assert labels(lexshift("label cosines --threshold optimal --gold gold")) == "1110"


def test_score_matches_words_by_name_and_suits_the_gold(lexshift):
    binary = {"accuracy": 1 / 4, "precision": 1 / 2, "recall": 1 / 3, "f1": 2 / 5}
    assert json.loads(lexshift("score labels gold")) == pytest.approx(binary)
    assert json.loads(lexshift("score cosines graded")) == pytest.approx({"spearman": -0.8})
    with pytest.warns(LexshiftWarning, match="do not count: plane_nn, Fluß"):
        assert json.loads(lexshift("score labels short"))["accuracy"] == 0
    assert json.loads(lexshift("score short annotated"))["accuracy"] == 0
    assert json.loads(lexshift("score similarities distances")) == pytest.approx({"spearman": -1})


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("label absent", "absent"),
        ("label empty", "empty"),
        ("label nan", "nan, line 2"),
        ("label similarities --distance", "Leave out --distance"),
        ("label short", "at least 3"),
        ("label cosines --threshold mean", "Did you mean 'median'"),
        ("label cosines --threshold calibrated", "Try mu"),
        ("label cosines --threshold optimal", "needs --gold"),
        ("label cosines --threshold mu:pooled", "needs --pool"),
        ("label cosines --gold gold", "no use for --gold"),
        ("label cosines --threshold optimal --gold graded", "a label is 0 or 1"),
        ("score short gold", "short lacks words of gold: Fluß, plane_nn"),
        ("score cosines gold", "cosines, line 1"),
        ("score equal graded", "Spearman is undefined"),
    ],
)
def test_bad_input_gets_one_message(lexshift, command, message):
    (line,) = lexshift(command, code=2).splitlines()
    assert message in line


@pytest.mark.parametrize(
    ("language", "accuracy"), [("english", 0.622), ("german", 0.750), ("latin", 0.700), ("swedish", 0.677)]
)
def test_the_semeval_winners_distances_give_its_official_accuracy(lexshift, shared_data, language, accuracy):
    distances = shared_data / f"uwb-answers/task2/{language}.txt"
    truth = shared_data / f"semeval-gold/semeval2020_ulscd_{LANGUAGES[language]}/truth"
    Path("answers").write_text(lexshift("label --distance --threshold mu", distances), encoding="utf-8")
    assert values(Path("answers")) == values(shared_data / f"uwb-answers/task1/{language}.txt")
    assert round(json.loads(lexshift("score answers", truth / "binary.txt"))["accuracy"], 3) == accuracy
    graded = values(truth / "graded.txt")
    expected = spearmanr([values(distances)[word] for word in graded], list(graded.values())).statistic
    assert json.loads(lexshift("score", distances, truth / "graded.txt")) == pytest.approx(
        {"spearman": expected}
    )


OFFICIAL = {  # each gold file: its words, how many of them changed, and the majority baseline's accuracy
    "semeval-gold/semeval2020_ulscd_eng/truth/binary.txt": (37, 16, 0.568),
    "semeval-gold/semeval2020_ulscd_ger/truth/binary.txt": (48, 17, 0.646),
    "semeval-gold/semeval2020_ulscd_lat/truth/binary.txt": (40, 26, 0.350),
    "semeval-gold/semeval2020_ulscd_swe/truth/binary.txt": (31, 8, 0.742),
    "diacr-ita-gold/gold.txt": (18, 6, 0.667),
}


@pytest.mark.parametrize("gold", OFFICIAL)
def test_the_majority_baseline_gives_its_official_accuracy(lexshift, shared_data, tmp_path, gold):
    official = values(shared_data / gold)
    accuracy = majority_accuracy(lexshift, shared_data / gold, tmp_path)
    assert (len(official), sum(official.values()), accuracy) == OFFICIAL[gold]


@pytest.mark.parametrize(("words", "changed", "accuracy"), OFFICIAL.values())
def test_gold_with_the_official_class_sizes_gives_the_same(lexshift, tmp_path, words, changed, accuracy):
    """This needs none of the benchmarks' files, so it runs everywhere."""
    Path("sizes").write_text("".join(f"word{n}\t{int(n < changed)}\n" for n in range(words)))
    assert majority_accuracy(lexshift, Path("sizes"), tmp_path) == accuracy


def majority_accuracy(lexshift, gold, tmp_path):
    targets = list(values(gold))
    corpus = corpus_of([[targets], [targets]], tmp_path / "corpus")
    model = MODELS["majority"]().fit(corpus, targets)
    lines = (
        f"{corpus.words[word]}\t{score}\n" for word, score in zip(model.ids_, model.scores_, strict=True)
    )
    Path("scores").write_text("".join(lines), encoding="utf-8")
    Path("answers").write_text(lexshift("label --distance scores"), encoding="utf-8")
    return round(json.loads(lexshift("score answers", gold))["accuracy"], 3)

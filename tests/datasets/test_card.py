import pytest
from standins import BENCHMARKS, SEMEVAL, write_files, write_semeval_folder, write_semeval_zip

from lexshift.datasets import template_folder
from lexshift.datasets.card import list_cards, load_card, make_card, write_card
from lexshift.datasets.planting import Planting
from lexshift.errors import InputError
from lexshift.readers.options import Reading

SOURCE = "source: {paths: [corpora/own]}\n"


def read(tmp_path, text):
    (tmp_path / "own.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_card("own", tmp_path)


def test_the_built_in_cards():
    cards = {card.name: card for card in list_cards()}
    assert {"sotu", "sotu-planted", *BENCHMARKS} <= set(cards)
    assert (template_folder() / "data/sotu.yaml").is_file()
    for name in BENCHMARKS:
        assert cards[name].benchmark == name and cards[name].credit
        assert cards[name].targets is cards[name].binary is cards[name].graded is None
    for name, (top, *_) in SEMEVAL.items():
        assert cards[name].source.url.endswith(f"/{top}.zip")
        assert cards[name].reading.tokenized
    assert cards["sotu-planted"].reading == cards["sotu"].reading


def test_a_projects_card_comes_first_and_names_ignore_case(tmp_path):
    write_card(make_card("sotu", title="Mine", source={"package": "sotu"}), tmp_path)
    assert load_card("SOTU", tmp_path).title == "Mine"
    assert [card.title for card in list_cards(tmp_path) if card.name == "sotu"] == ["Mine"]
    with pytest.raises(InputError, match="Did you mean 'semeval-latin'"):
        load_card("semeval-latn", tmp_path)


def test_cards_survive_writing(tmp_path):
    words = ["null", "no", "true", "007", "1.10", "~", "a: b", "#x", "città", "=1+1"]
    own = make_card(
        "own",
        source={"paths": ["corpora/own"]},
        reading=Reading(every=10, where=("country=FRA",), balance=True),
        targets=words,
        binary=dict.fromkeys(words, 1),
        graded=dict.fromkeys(words, 1e-9),
        plant=Planting(),
    )
    tokens = make_card("tokens", source={"folder": "x"}, reading={"layer": "token"})
    for card in (own, tokens, *list_cards()):
        write_card(card, tmp_path)
        assert load_card(card.name, tmp_path).model_dump() == card.model_dump()


def test_words_stay_as_typed_and_a_bare_plant_key_plants(tmp_path):
    card = read(tmp_path, "\ufeff" + SOURCE + "targets: [null, true, 007]\r\nbinary:\nplant:\n")
    assert (card.targets, card.binary, card.plant) == (["null", "true", "007"], None, Planting())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no dataset card"),
        (b"\xff\x00\x9c", "not UTF-8"),
        ("title: x\nsource: [a\n", "line 3"),
        ("title: x", "'source' is missing"),
        ("sorce: {package: sotu}", "Did you mean 'source'"),
        ("source: {path: [a]}", "Did you mean 'paths'"),
        ("source: {package: sotu, paths: [a]}", "exactly one"),
        ("source: {url: 'file:///a.zip'}", "source.url"),
        ("source: {form: 'http://127.0.0.1', files: [../a]}", "without folders"),
        (SOURCE + "reading: {period: 1900-1910}", "Did you mean 'periods'"),
        (SOURCE + "reading: {every: 0}", "reading.every"),
        (SOURCE + "plant: {sede: 1}", "Did you mean 'seed'"),
        (SOURCE + "binary: {a: 2}", "binary.a is '2'"),
        (SOURCE + "binary: {a: 1, a: 0}", "line 2.*duplicate"),
        (SOURCE + "graded: {a: nan}", "graded.a .*finite"),
        (SOURCE + "targets: {a: b}", "targets is .*list"),
        (SOURCE + "stand_in_for: semeval-latn", "Did you mean 'semeval-latin'"),
        (SOURCE + "stand_in_for: diacr-ita\nbenchmark: diacr-ita", "Remove one"),
        (SOURCE + "version: 2\nnew_key: 1", "Upgrade lexshift"),
    ],
)
def test_a_bad_card_is_explained(tmp_path, text, message):
    with pytest.raises(InputError, match=message) as refusal:
        read(tmp_path, text)
    assert "own.yaml" in str(refusal.value)


@pytest.mark.parametrize("name", ["", "../up", "a b", "a@b", "a.b", "-a", "${x}", "a\n", "x" * 65])
def test_unsafe_names_are_refused(name):
    with pytest.raises(InputError, match="cannot name a dataset"):
        make_card(name, source={"package": "sotu"})


@pytest.mark.parametrize(
    ("folder", "given", "expected"),
    [
        ("semeval2020_ulscd_lat", "semeval2020_ulscd_lat", ("semeval2020_ulscd_lat", "semeval-latin", "")),
        ("unzipped/semeval2020_ulscd_lat", "unzipped", ("unzipped", "semeval-latin", "")),
        ("latin-rebuilt", "latin-rebuilt/", ("latin-rebuilt", "", "semeval-latin")),
        ("Città v1.2", "Città v1.2", ("Citta-v1-2", "", "")),
    ],
)
def test_what_a_folder_is(tmp_path, folder, given, expected):
    write_semeval_folder("semeval-latin", tmp_path / folder, sentences=5)
    card = load_card(f"{tmp_path}/{given}")
    assert (card.name, card.benchmark, card.stand_in_for) == expected


def test_an_argument_declares_a_stand_in(tmp_path):
    archive = str(write_semeval_zip("semeval-german", tmp_path, sentences=5))
    assert load_card(archive).benchmark == "semeval-german"
    card = load_card(archive, stand_in_for="semeval-german")
    assert (card.benchmark, card.stand_in_for, card.reading.layer) == ("", "semeval-german", "lemma")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ([], "does not exist"),
        (["a.txt"], "not in SemEval's layout"),
        (["corpus1/a.txt"], "only one period"),
        (["corpora/a/corpus1/a.txt", "corpora/b/corpus1/a.txt"], "corpora/a, corpora/b"),
    ],
)
def test_a_wrong_folder_is_explained(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        load_card(str(write_files(tmp_path / "folder", dict.fromkeys(files, b"text"))))

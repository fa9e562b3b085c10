"""Uses, their spans and ids, and the documents' metadata."""

import doctest
import hashlib
import json
import random
import re
import tarfile
import unicodedata
from collections import Counter
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lexshift
from lexshift.corpus.builder import Builder
from lexshift.corpus.controls import balanced
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.edit import REMOVE, edited, without_text
from lexshift.corpus.storage import FORMAT
from lexshift.errors import InputError
from lexshift.readers.document import Document, Mark, marked_sentence
from lexshift.readers.words import word_spans

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")

RELEASED = Path(__file__).parents[1] / "released" / "98c6456"
# What stands in the text, and in it each word as written and as a token.
AWKWARD = {
    "cafe\u0301,": [("cafe\u0301", "café")],
    "(Café)": [("Café", "café")],
    "👩\u200d🔬sun☀️": [("sun", "sun")],
    "“ﬁrst”/oﬀ": [("ﬁrst", "first"), ("oﬀ", "off")],
    "L’e\u0301tat": [("L", "l"), ("e\u0301tat", "état")],
    "in\xadside—well‐known": [("in\xadside", "inside"), ("well‐known", "well-known")],
    "<b>b</b>&nbsp;caf&eacute;.": [("b", "b"), ("caf&eacute;", "café")],
    "AT&TT;": [("AT", "at"), ("TT", "tt")],
    "\u1112\u1161\u11ab,𝒜": [("\u1112\u1161\u11ab", "한"), ("𝒜", "𝒜")],
    "U.S.A.,\xa0sun": [("U.S.A", "u.s.a"), ("sun", "sun")],
    "—": [],
}


def all_uses(corpus):
    """In reading order."""
    return [
        corpus.use_at(period, position)
        for period in range(len(corpus.periods))
        for position in range(len(corpus.tokens(period)))
    ]


def table(seed=0):
    rng = random.Random(seed)
    words = ["sun", "moon", "Rain", "café", "ﬁrst"]
    rows = [
        {
            "Year": year,
            "Author's Name": rng.choice(["Ann", "Bo", ""]),
            "text": " ".join(
                f"The {' '.join(rng.choices(words, k=2))} appeared." for _ in range(year % 7 + 1)
            ),
        }
        for year in rng.choices(range(1900, 1940), k=40)
    ]
    return pd.DataFrame(rows)


@pytest.mark.parametrize("seed", range(3))
def test_spans_cut_the_word_out_of_awkward_text(read, seed):
    rng = random.Random(seed)
    sentences = [["(Café)", *rng.choices(list(AWKWARD), k=6)] for _ in range(30)]
    texts = [rng.choice([" ", "  ", "\n", "\t"]).join(chunks) for chunks in sentences]
    uses = all_uses(read(texts[:15], texts[15:]))
    assert [(use.left + use.match + use.right, use.match, use.word) for use in uses] == [
        (text, *word)
        for text, chunks in zip(texts, sentences, strict=True)
        for chunk in chunks
        for word in AWKWARD[chunk]
    ]
    assert len({use.id for use in uses}) == len(uses)
    assert [(use.start, use.end) for use in uses] == [span for text in texts for span in word_spans(text)]


def test_an_id_never_changes(read):
    """Users keep their labels under these ids."""
    (use,) = read(["The sun rose."], ["The moon rose."]).uses("sun")
    assert use.id == "w" + hashlib.sha256(b"thesunrose 3 0").hexdigest()[:16]


def test_a_file_is_quoted_with_its_accents_composed_and_its_broken_words_joined(read, write):
    path = write("a.txt", unicodedata.normalize("NFD", "An inter-\nnational\ncafé. It shut."))
    first, second = read(path, path).uses("international")
    assert (first.left, first.match, first.right) == ("An ", "international", "\ncafé.")
    assert first.id != second.id


def test_uses_are_as_many_as_the_counts_with_and_without_the_index(read, monkeypatch):
    monkeypatch.setattr("lexshift.corpus.uses._BLOCK_TOKENS", 50)
    corpus = read(table(), every=10)  # the first decade is small, and joins the second
    for word in list(range(len(corpus.words))) * 3:
        uses = corpus.uses(corpus.words[word].upper())
        assert np.bincount(uses.periods, minlength=3).tolist() == corpus.counts[:, word].tolist()
        for period in range(3):
            here = corpus.uses(word, period)
            assert here.positions.tolist() == np.flatnonzero(corpus.tokens(period) == word).tolist()
            assert len(set(here.documents)) == corpus.document_counts[period, word]
    assert [corpus.sentence(p, s).text for p, s in zip(uses.periods, uses.sentences, strict=True)] == [
        use.sentence for use in uses
    ]
    assert list(corpus.uses("absent").sample(3)) == []
    assert not uses.is_marked.any()


def test_a_sample_is_seeded_and_grows(read):
    uses = read(table(), every=20).uses("sun")
    small, large, other = ({use.id for use in uses.sample(*how)} for how in [(5, 1), (9, 1), (5, 2)])
    assert small < large and small != other
    assert np.bincount(uses.sample(5).periods).tolist() == [5, 5]
    assert len(uses.sample(10**6)) == len(uses)


@pytest.mark.parametrize(
    "options", [{"every": 10}, {"every": 20, "balance": True}, {"periods": "1900-1907,1925-1939"}]
)
def test_a_use_is_the_same_however_the_text_is_divided(read, options):
    numbers, frame = count(), table()  # the id of a repeated sentence also says which copy it is
    frame["text"] = [re.sub("appeared", lambda _: f"appeared{next(numbers)}", text) for text in frame.text]
    whole = {use.id: use._replace(period="") for use in all_uses(read(frame, every=20))}
    corpus = read(frame, **options)
    uses = all_uses(corpus)
    assert len({use.id for use in uses}) == corpus.counts.sum()
    assert all(use._replace(period="") == whole[use.id] for use in uses)


def test_metadata_is_kept_under_the_users_names(read):
    frame = table().assign(Notes="x" * 5000)
    corpus = read(frame, every=20)
    assert corpus.columns == ["Year", "Author's Name", "Notes"]
    assert corpus.column("AUTHORS_NAME") == "Author's Name"
    assert corpus.metadata(1, "authors name") == frame["Author's Name"][frame.Year >= 1920].tolist()
    uses = corpus.uses("sun", 1)
    assert [use.metadata["Year"] for use in uses] == [corpus.metadata(1, "year")[d] for d in uses.documents]
    assert uses[0].metadata["Notes"] == "x" * 100 + "…"
    with pytest.raises(InputError, match=r"Unknown metadata column 'Note'\. Did you mean 'Notes'"):
        corpus.metadata(0, "Note")


def test_the_second_digest_covers_wording_and_metadata(read):
    frame = table()
    frames = frame, frame, frame.assign(genre="prose"), frame.assign(text=frame.text.str.replace("ﬁ", "fi"))
    corpora = [read(frame, every=20) for frame in frames]
    assert len({corpus.digest for corpus in corpora}) == 1
    assert corpora[0].text_digest == corpora[1].text_digest
    assert len({corpus.text_digest for corpus in corpora}) == 3


def test_lemmas_have_the_spans_of_their_forms(read, write):
    rows = ["1 Fui ir", "2-3 al _", "2 a a", "3 el el", "4 mar mar", "5 , ,", "5.1 x x", "6 ayer ayer"]
    lines = [
        "# meta::Género = carta",
        "# text = Fui al  mar, ayer",
        *(r.replace(" ", "\t") + "\tX" for r in rows),
    ]
    conllu = write("a.conllu", "\n".join(lines))
    vertical = write("b.vrt", '<text Género="acta">\n«\tP\t«\nFui\tV\tir\nyo\tN\tyo\n</text>\n')
    corpus = read(conllu, vertical, layer="lemma")
    uses = all_uses(corpus)
    assert [f"{use.word}:{use.match}" for use in uses] == [
        *("ir:Fui", "a:al", "el:al", "mar:mar", "ayer:ayer", "ir:Fui", "yo:yo")
    ]
    assert {use.sentence for use in uses} == {"Fui al  mar, ayer", "« Fui yo"}
    assert len({use.id for use in uses}) == 7
    assert [use.metadata["Género"] for use in corpus.uses("ir")] == ["carta", "acta"]


@pytest.mark.parametrize(("text", "shown"), [("Los cafe\u0301s.", "Los cafés."), ("Los bares.", "Los cafés")])
def test_forms_are_quoted_where_the_text_line_differs_from_them(read, write, text, shown):
    path = write("a.conllu", f"# text = {text}\n1\tLos\tel\tDET\n2\tcafés\tcafé\tNOUN\n")
    use = read(path, path, layer="lemma").uses("café")[0]
    assert (use.sentence, use.match) == (shown, "cafés")


def test_marked_uses_phrases_and_dropped_text_survive_joining_balancing_and_editing(tmp_path):
    text = " 😀 Planes (Applause.) obey the rule of law, says a plane. "
    with FORMAT.write(tmp_path / "c") as draft:
        builder = Builder(draft.path)
        for number, period in enumerate("aabbcc"):
            marks = [Mark(3, 9, "plane", f"id{number}"), Mark(10, 21, ""), Mark(31, 42, "rule of law")]
            origin = builder.origin(Document(f"d{number}", [], fields={"n": str(number)}))
            builder.add_tokens(period, origin, marked_sentence(text, marks, "f"))
        builder.join({"ab": ["a", "b"], "c": ["c"]})
        draft.facts.update(builder.finish(["ab", "c"], True))
    corpus = balanced(Corpus(tmp_path / "c"), tmp_path / "c")
    assert corpus.sentence_words(0, 0) == ["plane", "obey", "the", "rule of law", "says", "a", "plane"]
    assert {use.match for use in corpus.uses("rule of law")} == {"rule of law"}
    copy = edited(corpus, {1: (np.array([1]), np.array([REMOVE]))}, tmp_path / "copy")
    for uses in (corpus.uses("plane"), copy.uses("plane")):
        assert uses.is_marked.tolist() == [True, False] * 4
        for use in uses.select(uses.is_marked):
            assert (use.id, use.start, use.match) == (f"id{use.metadata['n']}", 3, "Planes")
    assert corpus.uses("plane")[0].sentence == text


@pytest.mark.parametrize("spans", [[(2, 2)], [(-1, 2)], [(3, 9)], [(0, 3), (2, 4)]])
def test_an_impossible_mark_is_refused(spans):
    with pytest.raises(InputError, match="f, line 2: the span"):
        marked_sentence("a cat", [Mark(*span, "cat") for span in spans], "f, line 2")


@pytest.mark.parametrize(
    ("text", "new", "expected"),
    [
        ("Sun, “sun” and SUN!", "moon", "Moon, “moon” and MOON!"),
        ("Sun rises, sun sets.", None, "Rises, sets."),
        ("The “sun” rose, sun, and sun.", None, "The rose, and."),
        ("The “moon” sun.", None, "The “moon”."),
        ("A ﬁne sun sun l'été (sun)", None, "A ﬁne l'été"),
    ],
)
def test_an_edit_leaves_no_trace_in_the_wording(read, tmp_path, text, new, expected):
    corpus = read(["The moon, the sun."], [text, "Untouched moon."])
    positions = corpus.uses("sun", 1).positions
    words = np.full(len(positions), corpus.find(new) if new else REMOVE)
    copy = edited(corpus, {1: (positions, words)}, tmp_path / "copy")
    again = read(["The moon, the sun."], [expected, "Untouched moon."])
    assert [(use.word, use.left, use.match, use.right) for use in all_uses(copy)] == [
        (use.word, use.left, use.match, use.right) for use in all_uses(again)
    ]
    assert all_uses(copy)[-1] == all_uses(corpus)[-1]


def test_a_first_format_corpus_has_uses_and_asks_to_be_read_again_for_metadata(tmp_path):
    with tarfile.open(RELEASED / "result.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    result = lexshift.load(tmp_path / "result")
    for word, evidence in json.loads((RELEASED / "result.json").read_bytes())["evidence"].items():
        quoted = [[example.text for example in usage.examples] for usage in result.explain(word).periods]
        assert quoted == [period[3] for period in evidence["by"]]
    corpus = Corpus(tmp_path / "result" / "corpus")
    uses = list(corpus.uses("cloud"))
    assert Counter(use.match.lower() for use in uses) == {"cloud": len({use.id for use in uses})}
    with pytest.raises(InputError, match="Read its text again"):
        corpus.metadata(0, "year")
    edit = corpus.uses("cloud", 0).positions[:1], np.array([corpus.find("bread")])
    copy = edited(corpus, {0: edit}, tmp_path / "copy")
    assert copy.use_at(0, int(edit[0][0])).sentence.lower() == f"{uses[0].left}bread{uses[0].right}".lower()


def test_a_corpus_without_text_says_that_it_has_no_uses(tmp_path):
    with pytest.raises(InputError, match="no text"):
        without_text(["a"], np.array([[1], [2]]), tmp_path / "c").uses("a")


def test_the_example_of_uses():
    (example,) = doctest.DocTestFinder().find(Corpus.uses, globs={})
    assert doctest.DocTestRunner().run(example) == (0, 3)

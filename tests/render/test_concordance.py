import io
import re
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from render.speeches import speeches, topic_of
from rich.cells import cell_len

import lexshift
from lexshift.errors import InputError
from lexshift.views.concordance import aligned


def test_every_word_has_as_many_rows_as_the_table_counts_and_they_join_to_the_source(mice):
    table, rows = mice.table.set_index("word"), mice.uses(list(mice.table.word[::4]))
    counts = rows.groupby(["word", "period"]).size().unstack()
    assert (counts.to_numpy() == table.loc[counts.index, ["count_1", "count_2"]].to_numpy()).all()
    assert len(counts) == len(table[::4]) and rows.id.is_unique
    texts = speeches().text
    for use in pd.concat([rows, mice.uses("mouse")]).itertuples():
        source, sentence = (
            texts[int(re.search(r"row (\d+)", use.document)[1]) - 1],
            use.left + use.match + use.right,
        )
        assert re.search(rf"(^|\. ){re.escape(' '.join(sentence.split()))}( |$)", " ".join(source.split()))
        assert use.match.lower() == use.word and sentence.endswith(".")


def test_a_phrase_stays_within_its_sentence(mice):
    rows = mice.uses("Grey  MOUSE")
    assert [" ".join(match.split()) for match in rows.match] == ["grey mouse"] * 2
    assert rows.left[0] == 'The "' and set(rows.word) == {"grey mouse"}
    assert list(mice.uses("mouse’s").match) == ["mouse’s"]
    assert mice.uses("mouse grey").empty


def test_filters_sorting_and_sampling(mice):
    every = mice.uses("mouse")
    some = mice.uses("mouse", period="2000", where={"Country": "fra"})
    assert list(some.id) == list(every.id[(every.period == "2000") & (every.country == "FRA")]) != []
    assert list(every.columns[:8]) == ["id", "word", "period", "document", "left", "match", "right", "sense"]
    assert "label" not in every and set(every.document_label) >= {"kind 0"}
    for side, step in (("left", -1), ("right", 1)):
        rows = mice.uses("mouse", sort=side, period="2000")
        keys = [re.findall(r"\w+", text.lower())[::step][:4] for text in rows[side]]
        assert keys == sorted(keys) and len(keys) == 80
    first, again, other = (mice.uses("mouse", sample=7, seed=seed) for seed in (1, 1, 2))
    assert first.equals(again) and not first.equals(other)
    assert first.period.value_counts().tolist() == [7, 7]


def test_senses_are_the_samples_unless_all_uses_are_encoded(mice):
    assert (mice.uses("mouse").sense != "").sum() == sum(mice.senses("mouse").sampled) == 100
    few = mice.uses("mouse", senses=True, sample=10)
    assert (few.sense != "").all() and sum(mice.senses("mouse").sampled) == 100
    every = mice.uses("mouse", senses=True)
    assert every.set_index("id").sense[few.id].tolist() == few.sense.tolist()
    assert lexshift.load("result").uses("mouse").sense.equals(every.sense) and (every.sense != "").all()
    plain = every[[bool(topic_of(use)) for use in every.itertuples()]]
    pairs = {(use.sense, topic_of(use)) for use in plain.itertuples()}
    assert pairs == {("1", "farm"), ("2", "bank")}
    assert list(mice.uses("mouse", sense=2).id) == list(every.id[every.sense == "2"])


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"word": "mose"}, "no word 'mose'. Did you mean 'mouse'"),
        ({"period": "1901"}, "Unknown period '1901'"),
        ({"where": "county=FRA"}, "Did you mean 'country'"),
        ({"where": "country=FRO"}, "no document has the value 'FRO'"),
        ({"sense": "9"}, "Unknown sense '9'"),
        ({"blind": True, "sort": "left"}, "cannot be sorted"),
        ({"out": "uses.ods"}, "written as .tsv, .csv, .xlsx or .tex"),
        ({"usage_layout": "result"}, "is not empty"),
    ],
)
def test_a_mistake_is_named(mice, keywords, message):
    with pytest.raises(InputError, match=message):
        mice.uses(**{"word": "mouse"} | keywords)


def test_a_pipe_gets_one_line_a_use_and_files_keep_formulas_as_text(mice, command):
    piped, rows = command("uses", "mouse"), mice.uses("mouse")
    assert [line.count("\t") for line in piped.splitlines()] == [rows.shape[1] - 1] * (len(rows) + 1)
    assert "=1+1 " in set(pd.read_csv(io.StringIO(piped), sep="\t").left)
    command("uses", "mouse", "--out", "uses.csv")
    assert "'=1+1 " in set(pd.read_csv("uses.csv").left)
    command("uses", "mouse", "--out", "uses.xlsx")
    cells = [cell for row in openpyxl.load_workbook("uses.xlsx").active for cell in row if cell.value]
    assert {"=1+1 ", "=2+2"} <= {cell.value for cell in cells}
    assert {cell.data_type for cell in cells} == {"s"}


def test_a_file_that_was_changed_after_saving_is_noticed(command):
    Path("result/corpus/wording-0.utf8").write_bytes(b"other")
    with pytest.raises(InputError, match=r"wording-0\.utf8 is missing or damaged"):
        command("uses", "mouse")


@pytest.mark.parametrize("width", [40, 80, 160])
def test_a_terminal_gets_the_matches_under_each_other(mice, width):
    rows = mice.uses("mouse")
    rows.loc[0, "left"] = "漢字 \x1b[2J" * 20
    _, *lines = aligned(rows, width, lambda match: f"\0{match}")
    assert len(lines) == len(rows)
    assert len({cell_len(line.partition("\0")[0]) for line in lines}) == 1
    assert all(cell_len(line) <= width and line.replace("\0", "").isprintable() for line in lines)


def test_the_usage_layout_is_read_back(mice):
    rows = mice.uses(["mouse", "grey mouse"], usage_layout="durel")
    header, first, *_ = Path("durel/data/mouse/uses.csv").read_text().splitlines()
    assert header.split("\t")[:2] == ["lemma", "pos"] and first.split("\t")[:2] == ["mouse", " "]
    corpus = lexshift.read_corpus("durel")
    for word, own in rows.groupby("word"):
        uses = corpus.uses(word)
        found = {use.id: (use.period, use.match) for use in uses.select(uses.is_marked)}
        assert found == {use.id: (use.period, " ".join(use.match.split())) for use in own.itertuples()}
    assert "æ" not in Path("durel/data/mouse/uses.csv").read_text()

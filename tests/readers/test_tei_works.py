"""A TEI work's own date, the passages that `--where` reaches, and the words within a word."""

import random
import re
import tarfile

import pytest
from lxml import etree

from lexshift.corpus.concordance import Concordance
from lexshift.corpus.preview import preview
from lexshift.errors import InputError
from lexshift.readers.formats import Reader
from lexshift.readers.options import Reading

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")

SCANNED = '<bibl type="digitalSource"><bibl type="originalSource"><date>1971</date>{}</bibl></bibl>'
CAST = """<particDesc><listPerson>
<person xml:id="pilot" sex="MALE"><persName>The Pilot</persName></person>
<person xml:id="anna"><persName>Anna</persName><sex value="FEMALE"/></person></listPerson></particDesc>"""
SCENE = """<div><head>First scene</head>
<sp who="#pilot"><speaker>PILOT.</speaker><p>The ferry waits.</p>
<lg><l>The tide is high,</l><l>the wind is low.</l></lg></sp>
<sp who="#anna"><speaker>ANNA.</speaker><p>He sang <quote><l>row the boat</l></quote> all day.</p></sp>
<sp who="#anna #pilot"><speaker>BOTH.</speaker><l>We sail at dawn.</l></sp>
<sp><speaker>Boy:</speaker><p>The mail is late.</p></sp></div>"""


def play(events="", source=SCANNED.format(""), profile=CAST, body=SCENE):  # noqa: B008
    return f"""<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt>
<title>The Ferry</title>
<author><persName>Unknown</persName><idno type="wikidata">Q1</idno></author></titleStmt>
<publicationStmt><date>2021</date></publicationStmt><sourceDesc>{source}</sourceDesc></fileDesc>
<profileDesc>{profile}</profileDesc></teiHeader><standOff><listEvent>{events}</listEvent></standOff>
<text><body>{body}</body></text></TEI>"""


def events(**years):
    return "".join(f'<event type="{kind}" when="{year}"><desc/></event>' for kind, year in years.items())


def years(path):
    reader = Reader([path], ["plays"], Reading())
    return {document.fields["file"]: document.year for _, document in reader.documents(lambda size: None)}


@pytest.mark.parametrize(
    "content",
    [
        play(events(print=1772)),
        play(events(print=1775, premiere="1772-03-13", written=1774)),
        play(events(print=1780) + '<event type="written" notBefore="1772" notAfter="1776"/>'),
        play(events(print=1772, reprint=1700, battle=1066)),
        play(source=SCANNED.format('<date type="premiere" when="1780"/><date type="print" when="1772"/>')),
        play(
            source='<bibl type="firstEdition"><date>1800</date></bibl>',
            profile="<creation><date>1772</date></creation>",
        ),
        play(source="<bibl><date>1772</date></bibl>", profile="<settingDesc><date>1066</date></settingDesc>"),
        play(
            source="<bibl><meeting/><date>1800</date></bibl>",
            profile="<settingDesc><date>1772</date></settingDesc>",
        ),
        play(source='<bibl><date calendar="#hijri">1186</date><date>1772</date></bibl>'),
    ],
    ids=range(9),
)
def test_the_earliest_of_writing_print_and_premiere(content, write):
    assert years(write("a.xml", content)) == {"a.xml": 1772}


def test_the_edition_that_was_scanned_dates_no_work(read, write):
    paths = write("a.xml", play()), write("b.xml", play(source=SCANNED.format("").replace("1971", "1850")))
    with pytest.raises(
        InputError, match="only the edition that was transcribed, 1971, which --date-column orig"
    ):
        read(*paths, every=1)
    assert read(*paths, every=1, date_column="originalSource").periods == ("1850", "1971")
    assert years(write("c_1772.xml", play())) == {"c_1772.xml": 1772}


@pytest.fixture
def plays(write):
    write("plays/a.xml", play(events(print=1772, premiere=1775)))
    return write("plays/b_1890.xml", play(events(written=1891), source="")).parent


def test_with_a_sheet_nothing_says_that_the_header_was_taken(plays, read, write, capsys, said):
    sheet = write("sheet.csv", "file,date\na.xml,1772\nb_1890.xml,1990\n")
    with said() as warnings:
        assert read(plays, every=1, metadata=sheet).periods == ("1772", "1990")
    assert "header" not in capsys.readouterr().err + "".join(warnings)
    found = preview([plays], Reading(every=1, metadata=sheet))
    assert found.findings["Dates"] == {"the sheet's column date": 2}
    read(plays, every=1, metadata=write("half.csv", "file,date\na.xml,\nb_1890.xml,1990\n"))
    assert re.search(r"print was taken.*: a\.xml", capsys.readouterr().err)


def test_the_preview_has_the_dates_that_disagree_most(plays, write):
    write("plays/c_1800.txt", "The ferry is gone.")
    write("plays/d_1801.txt", "The ferry is sold.")
    sheet = write("sheet.csv", "file,year\nb_1890.xml,1990\nc_1800.txt,1800\nd_1801.txt,1810\n")
    found = preview([plays], Reading(every=100, metadata=sheet))
    assert [(one.document, one.year, one.years) for one in found.disputes] == [
        (
            "a.xml (Unknown, The Ferry)",
            1772,
            {"the header's print": 1772, "the header's premiere": 1775, "the header's originalSource": 1971},
        ),
        (
            "b_1890.xml (Unknown, The Ferry)",
            1990,
            {"the file's name": 1890, "the header's written": 1891, "the column year": 1990},
        ),
        ("d_1801.txt", 1810, {"the file's name": 1801, "the column year": 1810}),
    ]


@pytest.mark.parametrize("language", ["german", "french"])
def test_real_plays_are_dated_by_their_events(language, shared_data, tmp_path):
    expected = {}
    with tarfile.open(shared_data / "drama" / f"{language}.tar.xz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            head = archive.extractfile(member).read().partition(b"</standOff>")[0] + b"</standOff>"
            path = tmp_path / member.name.rpartition("/")[2]
            path.write_bytes(head + b"<text><body><p>Text</p></body></text></TEI>")
            stated = etree.parse(path).xpath("//*[local-name()='event']/@*[name()!='type']")
            expected[path.name] = min(int(date[:4]) for date in stated)
    assert len(expected) > 150 and years(tmp_path) == expected


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ("form=verse", "the tide is high the wind is low|row the boat|we sail at dawn"),
        ("form=prose", "the ferry waits|he sang all day|the mail is late"),
        ("speaker=anna", "he sang row the boat all day|we sail at dawn"),
        ("sex=female", "he sang row the boat all day|we sail at dawn"),
        ("speaker!=The Pilot", "first scene|he sang row the boat all day|the mail is late"),
        ("speaker=Boy", "the mail is late"),
        (("speaker=pilot,boy", "form!=verse"), "the ferry waits|the mail is late"),
    ],
)
def test_where_reaches_passages_and_a_play_stays_one_document(where, kept, plays, read, sentences):
    corpus = read(plays, every=100, where=where, as_is=True)
    assert sentences(corpus, 0) == sentences(corpus, 1) == kept.split("|")
    assert [len(corpus.document_starts(period)) for period in (0, 1)] == [1, 1]
    assert corpus.document_counts.max() == 1


def test_the_headings_of_acts_and_scenes_are_no_words(read, write, sentences):
    body = '<div type="act"><head>Act one</head><div type="scene"><head>Ninth scene</head>{}</div></div>'
    body = body.format("<p>We sail.</p><lg><head>A song</head><l>Row on.</l></lg>")
    files = [write(f"{year}.xml", play(events(print=year), body=body)) for year in (1772, 1891)]
    assert sentences(read(*files, as_is=True), 0) == ["we sail", "a song", "row on"]


def test_a_play_without_such_a_passage_is_left_out(plays, read, write, capsys):
    write("plays/c.xml", play(events(print=1799), body="<p>Only prose.</p>"))
    assert read(plays, every=100, where="form=verse").periods == ("1772", "1891")
    assert "Left out 1 document that did not meet --where" in capsys.readouterr().err


def test_mistakes_about_passages_are_named(plays, read):
    for options, message in (
        ({"every": 100, "where": "speaker=Ana"}, "Did you mean 'anna'"),
        ({"every": 100, "where": "speakr=Anna"}, "Did you mean 'speaker'"),
        ({"group_by": "speaker"}, "each work is one document.*--where speaker="),
    ):
        with pytest.raises(InputError, match=f"(?i){message}"):
            read(plays, **options)


def test_a_column_of_the_sheet_outranks_that_of_passages(plays, read, write, sentences):
    sheet = write("sheet.csv", "file,form\na.xml,verse\nb_1890.xml,verse\n")
    whole = read(plays, every=100, as_is=True)
    assert sentences(read(plays, every=100, as_is=True, metadata=sheet, where="form=verse")) == sentences(
        whole
    )


def test_the_preview_has_the_columns_of_passages(plays):
    found = preview([plays], Reading(every=100)).passages
    assert set(found["form"]) == {"verse", "prose", "heading"} and set(found["sex"]) == {"MALE", "FEMALE"}
    assert set(found["speaker"]) == {"The Pilot", "Anna", "Boy"}


def random_markup(draw, numbers, depth=0):
    if depth > 3 or draw.random() < 0.3:
        return f" w{next(numbers)} "
    tag = draw.choice(
        ['sp who="#anna"', 'u who="#pilot"', "sp", "l", "lg", "p", "hi", "head", "div", "stage", "s"]
    )
    inside = "".join(random_markup(draw, numbers, depth + 1) for _ in range(draw.randrange(4)))
    return f"<{tag}>{inside}</{tag.split()[0]}>"


@pytest.mark.parametrize("condition", ["speaker{}anna", "form{}verse"])
def test_a_condition_and_its_opposite_share_out_every_word(condition, read, write, sentences):
    draw, numbers = random.Random(condition), iter(range(10**6))
    path = write("a.xml", play(body="".join(random_markup(draw, numbers) for _ in range(300))))
    whole, kept, others = (
        " ".join(sentences(read(path, write("b.xml", path.read_bytes()), as_is=True, where=where))).split()
        for where in ((), condition.format("="), condition.format("!="))
    )
    assert kept and others and sorted(kept + others, key=lambda word: int(word[1:])) == whole


@pytest.mark.parametrize(
    ("markup", "token", "lemmas"),
    [
        ('<w>levalo<w lemma="levar" norm="levar"/><w lemma="o" norm="o"/></w>', "levalo", "levar o"),
        ('<w>ao\n  <w lemma="a"/>\n  <w lemma="o"/>\n</w>', "ao", "a o"),
        ('<w>\n  <w lemma="do">do</w>\n  <w lemma="not">n\'t</w>\n</w>', "don't", "do not"),
        ('<w lemma="ferryman"><w lemma="ferry">ferry</w><w lemma="man">men</w></w>', "ferrymen", "ferryman"),
        ('<tok>del<dtok form="de" lemma="de"/><dtok form="el" lemma="el"/></tok>', "del", "de el"),
        ('<w lemma="it|be" pos="pn|vvz">tis</w>', "tis", "it be"),
        ('<w lemma="undo">\n  <m>un</m>\n  <m>did</m>\n</w>', "undid", "undo"),
        ('<w>\n<txm:form>bacs</txm:form>\n<txm:ana type="#frlemma">bac</txm:ana></w>', "bacs", "bac"),
        ('<w lemma="ferry">ferries<hi rend="sup">3</hi></w>', "ferries", "ferry"),
        ('<w lemma="ferry" part="I">fer-</w><lb/><w part="F">ries</w>', "ferries", "ferry"),
        ('<w lemma="ferry" next="#b">fer</w><lb/><w xml:id="b">ries</w>', "ferries", "ferry"),
        ('<w>a<lb/>o<choice><sic><w lemma="x"/></sic><corr><w lemma="a"/></corr></choice></w>', "ao", "a"),
    ],
)
def test_the_words_within_a_word(markup, token, lemmas, read, write, sentences):
    path = write(
        "a.xml", play(body=f'<p><s><w lemma="querer">Quero</w> {markup} <w lemma="ir">vai</w></s></p>')
    )
    assert sentences(read(path, ["quero"])) == [f"quero {token} vai"]
    corpus = read(path, [["ir"]], layer="lemma")
    assert sentences(corpus) == [f"querer {lemmas} ir"]
    uses = [use for lemma in lemmas.split() for use in corpus.uses(lemma)]
    assert {(use.left, use.match, use.right) for use in uses} == {("Quero ", token, " vai")}
    assert len({use.id for use in uses}) == len(uses)


def test_the_preview_does_not_say_that_plays_lack_a_column_of_their_passages(plays):
    found = preview([plays], Reading(group_by="sex"))
    assert "would divide works" in str(found.problem)
    assert not [remark for remark in found.remarks if "had no value" in remark]


def test_passages_are_said_to_be_chosen_while_reading(plays, read):
    advice = "give --where form=VALUE to `lexshift detect`"
    with pytest.raises(InputError, match=advice):
        read(plays, every=100, within="form")
    with pytest.raises(InputError, match=advice):
        Concordance.of(read(plays, every=100, as_is=True), "ferry").where(["form=verse"])

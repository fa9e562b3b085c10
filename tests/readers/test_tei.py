"""TEI: the markup in and around words, and the header."""

import gzip
import http.server
import re
import threading
from xml.etree import ElementTree

import pytest

from lexshift.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")

DATES = """<bibl type="digitalSource"><date>1999</date></bibl>
<bibl type="printSource"><date>1889</date></bibl>
<bibl type="firstEdition"><author>Unknown <date>1820</date></author>
<date when="1887-05">May '87</date></bibl>"""
BODY = """<head>Act One</head><sp><speaker>King</speaker><stage>He sighs.</stage>
<p>The café<note>An <hi>inn</hi>.</note> is <choice><sic>opne</sic> <corr>open</corr></choice>,
  the Go<hi>v</hi>ern-<lb/>ment s<del>ez</del><add>ays</add>.<fw>12</fw>
  We <app><lem>leave</lem><rdg>live</rdg></app> to
  <lb break="no"/>day</p><lg><l>A cloud</l><l>goes by.</l></lg></sp>"""
EXPECTED = ["act one", "the café is open the government says", "we leave today", "a cloud goes by"]


def tei(body=BODY, dates=DATES, profile=""):
    return f"""<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
<titleStmt><title>A <hi>Play</hi></title><author>Unknown</author></titleStmt>
<publicationStmt><date when="2021-04-09"/></publicationStmt><sourceDesc>{dates}</sourceDesc></fileDesc>
<profileDesc>{profile}</profileDesc></teiHeader>
<text><front><p>Contents</p></front><body>{body}</body><back><p>Index</p></back></text></TEI>"""


def declared(encoding):
    return f'<?xml version="1.0" encoding="{encoding}"?>\n' + tei()


SAVINGS = {
    "clean.xml": tei(),
    "bom.xml": declared("UTF-8").replace("\n", "\r\n").encode("utf-8-sig"),
    "notepad.xml": declared("UTF-8").encode("utf-16"),
    "latin.xml": declared("ISO-8859-1").encode("latin-1"),
    "mac.xml": declared("macintosh").encode("mac-roman"),
    "resaved.xml": declared("ISO-8859-1"),
    "pasted.txt": "\n  " + declared("UTF-8"),
    "prefixed.tei": re.sub("<(/?)", r"<\1tei:", tei()).replace("xmlns=", "xmlns:tei="),
    "p4.xml": '<!DOCTYPE TEI.2 SYSTEM "tei2.dtd">' + tei().replace("TEI", "TEI.2").replace("é", "&eacute;"),
    "entity.xml": '<!DOCTYPE TEI [<!ENTITY inn "caf&#233;"><!ENTITY who "Unknown">]>'
    + tei().replace("café", "&inn;").replace("Unknown", "&who;"),
    "packed.xml.gz": gzip.compress(tei().encode()),
}


@pytest.mark.parametrize("name", SAVINGS)
def test_the_body_is_read_however_it_was_saved(name, read, write, sentences):
    corpus = read(write(name, SAVINGS[name]), ["the"])
    assert sentences(corpus) == EXPECTED
    assert corpus.sentence(0, 2) == ("We leave today", f"{name} (Unknown, A Play)", "1887-05")


def test_the_date_that_was_taken_is_named_and_another_can_be_chosen(read, write, said, capsys):
    letter = tei(
        dates="<bibl><date>1990</date></bibl>", profile='<creation><date notBefore="1701"/></creation>'
    )
    paths = write("a.xml", tei()), write("b.xml", letter), write("c_1950.xml", tei(dates=""))
    with said() as warnings:
        assert read(*paths, every=1).periods == ("1701", "1887", "1950")
    notes = capsys.readouterr().err
    told = ("firstEdition was taken", "printSource 1889", "creation was taken", "only the digital edition")
    assert not warnings and all(part in notes for part in told)
    with said() as warnings:
        read(
            write("d.xml", tei(dates="<bibl><date>1800</date></bibl><bibl><date>1750</date></bibl>")),
            paths[0],
            every=1,
        )
    assert "sourceDesc 1800, sourceDesc 1750" in warnings[0]
    assert read(*paths, every=1, date_column="printSource").periods == ("1889", "1950")


def test_an_original_that_a_digital_source_cites(read, write):
    cited = '<bibl type="digitalSource"><date>1999</date><bibl type="print"><date>1700</date></bibl></bibl>'
    assert read(write("a.xml", tei(dates=cited)), ["the"]).sentence(0, 0).date == "1700"


def test_words_with_lemmas_in_a_corpus_of_texts(read, write, sentences):
    body = """<p><s><w lemma="cloud" pos="NOUN">Clouds</w><w lemma="go" msd="UPosTag=VERB|Tense=Past">we<lb/>
        nt</w> far <note><w lemma="no">no</w></note><pc>!</pc></s></p>
        <p><w lemma="Rome">Rome</w><pc>.</pc><w>So</w></p>"""
    later = tei(body, "<bibl><date>1950</date></bibl>")
    path = write(
        "t.xml", f"<teiCorpus><teiHeader><date>2020</date></teiHeader>{tei(body)}{later}</teiCorpus>"
    )
    corpus = read(path, every=1, layer="lemma")
    assert (corpus.periods, sentences(corpus, 1)) == (("1887", "1950"), ["cloud go far", "Rome", "So"])
    assert [corpus.tag(corpus.find(word)) for word in ("cloud", "go")] == ["NOUN", "VERB"]
    assert corpus.uses("go")[0].match == "went"
    assert sentences(read(path, every=1))[0] == "clouds went far"


def test_nothing_is_fetched(read, write, sentences, said):
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address, other = f"http://127.0.0.1:{server.server_port}", write("other.txt", "elsewhere")
        prolog = f"""<!DOCTYPE TEI SYSTEM "{address}/a.dtd" [<!ENTITY a SYSTEM "{other.as_uri()}">
            <!ENTITY b SYSTEM "{address}/b"><!ENTITY % c SYSTEM "{address}/c">%c;]>"""
        for part, name in (("&a;", "other.txt"), ("&b;", "/b"), (f'<xi:include href="{address}/d"/>', "/d")):
            with pytest.raises(
                InputError, match=f"line .*lies in .*{name}, and no other file is ever fetched"
            ):
                read(write("a.xml", prolog + tei(f"<p>The {part} end</p>")), ["the"])
        with said() as warnings:
            corpus = read(write("a.xml", prolog + tei("<p>The str&odd;nge end</p>")), ["the"])
        server.shutdown()
    assert (sentences(corpus), requests) == (["the end"], [])
    assert "&odd; in a.xml" in warnings[0]


def test_entities_that_multiply_are_refused(read, write):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    prolog = f'<!DOCTYPE TEI [<!ENTITY e0 "{"plane " * 500}">{entities}]>'
    with pytest.raises(InputError, match=r"a\.xml, line"):
        read(write("a.xml", prolog + tei("<p>&e9;</p>")), ["plane"])


def test_real_novels(read, shared_data):
    paths = sorted((shared_data / "eltec-tei").iterdir())
    corpus = read(shared_data / "eltec-tei", every=1)
    found = {}
    for period in range(len(corpus.periods)):
        bounds = corpus.offsets(period)[[*corpus.document_starts(period), -1]]
        about = zip(*(corpus.metadata(period, column) for column in ("file", "year")), strict=True)
        found |= {
            file: (int(year), size)
            for (file, year), size in zip(about, bounds[1:] - bounds[:-1], strict=True)
        }
    for path, year in zip(paths, [1887, 1891, 1895, 1895, 1897, 1901, 1887], strict=True):
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        body = ElementTree.fromstring(data).find(".//{*}body")
        words = body.findall(".//{*}w") or re.findall(r"[^\W_]+(?:['’-][^\W_]+)*", "".join(body.itertext()))
        assert found[path.name] == (year, pytest.approx(len(words), rel=0.01))


@pytest.mark.parametrize(
    ("markup", "words"),
    [
        ('ri<gap unit="chars" quantity="1"/>er', ""),
        ("riv<gap/>r<gap/> <gap/>ank", ""),
        ('mill<gap extent="2 words"/>river', "mill river"),
        ("mill <gap/> river", "mill river"),
        ("ri<supplied>v</supplied><unclear>e</unclear><damage>r</damage>", "river"),
        ('ri<g ref="char:EOLhyphen"/>ver', "river"),
        ('ri\n <pb break="no"/><fw>12</fw>\n<lb break="no"/>ver', "river"),
        ('ri<milestone unit="line" break="no"/> ver', "river"),
        ('ri <lb type="worddiv"/>ver', "river"),
        ("ri-\n   ver", "river"),
        ("ri¬<lb/>ver", "river"),
        ('ri<pc force="weak">=</pc><lb break="no"/>ver', "river"),
        ('mill-<lb break="yes"/>river', "mill river"),
        ('mill<pc force="strong">-</pc><lb/>river', "mill river"),
        ("ri<subst>\n <del>w</del>\n <add>v</add>\n <add>e</add>\n</subst>r", "river"),
        ("<restore><del>river</del></restore>", "river"),
        ("<choice>\n<orig>riuer</orig><lb/><reg>river</reg></choice>", "river"),
        ("<choice><sic>river</sic><sic>riuer</sic></choice>", "river"),
        ("<choice><abbr>r.</abbr><expan>r<am>.</am><ex>iver</ex></expan></choice>", "river"),
        ("<app><rdg>mill</rdg><rdgGrp><rdg>a</rdg><lem>river</lem></rdgGrp></app>", "river"),
        ("ri<note>A note.</note><anchor/>ver", "river"),
        ('river<ref target="#n">1</ref>', "river 1"),
        ("<persName><forename>Mill</forename><surname>River</surname></persName>", "mill river"),
        ("mill<space/>river<pause/>bank", "mill river bank"),
        ("<ruby><rb>river</rb><rt>riv</rt></ruby>", "river"),
        ("<w>mill</w><w>river</w>", "mill river"),
        ('<w part="I">ri</w> <lb/><w part="F">ver</w>', "river"),
    ],
)
def test_markup_in_and_around_a_word(markup, words, read, write, sentences):
    corpus = read(write("a.xml", tei(f"<p>We saw the {markup} there.</p>")), ["the"])
    assert sentences(corpus) == [" ".join(f"we saw the {words} there".split())]


def test_a_quotation_shows_where_a_word_is_damaged(read, write):
    corpus = read(write("a.xml", tei("<p>By the ri<gap/>er.</p>")), ["the"])
    assert corpus.sentence(0, 0).text == "By the [•]."


def test_markup_among_ready_made_tokens(read, write, sentences):
    body = """<p><w lemma="the">The</w> <w lemma="harbour">har</w><pc force="weak">-</pc><lb break="no"/>
        <w>bours</w> <w lemma="of">o<gap/></w> <w lemma="freeze" part="I">fro</w><w part="F">ze</w>.
        <w lemma="it">It</w> <w lemma="thaw">thawed</w></p>"""
    corpus = read(write("a.xml", tei(body)), [["the"]], layer="lemma")
    assert sentences(corpus) == ["the harbour freeze", "it thaw"]


def test_a_body_of_many_blocks_reads_as_a_small_one_does(read, write, sentences):
    part = (
        "<div>Loose words here.<div><head>Act One</head><p>The <hi>caf</hi>&eacute; is open.</p></div></div>"
    )
    found = sentences(read(write("a.xml", tei(part * 3000)), ["the"]))
    assert found == ["loose words here", "act one", "the café is open"] * 3000


CORPUS = "<teiCorpus><teiHeader><sourceDesc>{}</sourceDesc></teiHeader>{}</teiCorpus>"
SOURCE = "<bibl><date>1800</date></bibl>"


@pytest.mark.parametrize(
    "content",
    [
        tei(dates="<bibl><editor>Unknown <date>1750</date></editor><date>1800</date></bibl>"),
        tei(dates=f'<listEvent><event when="1066"><p>In <date>1066</date></p></event></listEvent>{SOURCE}'),
        tei(dates=SOURCE, profile='<settingDesc><listEvent><event when="1066"/></listEvent></settingDesc>'),
        tei(dates=f"<msDesc><history><provenance><date>1700</date></provenance></history></msDesc>{SOURCE}"),
        tei(dates="<bibl><note>First told in <date>1700</date></note><date>1800</date></bibl>"),
        tei(dates="").replace(
            "<text>", '<standOff><listEvent><event type="written" when="1800"/></listEvent></standOff><text>'
        ),
        CORPUS.format(SOURCE, tei(dates="") * 2),
        CORPUS.format(SOURCE.replace("18", "17"), tei(dates=SOURCE)),
    ],
    ids=range(8),
)
def test_the_date_is_that_of_the_work(content, read, write):
    assert {use.date for use in read(write("a.xml", content), ["the"]).uses("café")} == {"1800"}


def test_markup_as_deep_as_the_parser_allows(read, write, sentences):
    body = f"<p>The {'<hi>' * 250}sky{'</hi>' * 250}</p>"
    assert sentences(read(write("a.xml", tei(body)), ["the"])) == ["the sky"]

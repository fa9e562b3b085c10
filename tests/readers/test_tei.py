"""TEI, and the formats that lay text out: HTML, Word and PDF."""

import gzip
import http.server
import io
import re
import threading
from xml.etree import ElementTree

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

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
    "entity.xml": '<!DOCTYPE TEI [<!ENTITY inn "caf&#233;">]>' + tei().replace("café", "&inn;"),
    "packed.xml.gz": gzip.compress(tei().encode()),
}


@pytest.mark.parametrize("name", SAVINGS)
def test_the_body_is_read_however_it_was_saved(name, read, write, sentences):
    corpus = read(write(name, SAVINGS[name]), ["the"])
    assert sentences(corpus) == EXPECTED
    assert corpus.sentence(0, 2) == ("We leave today", f"{name} (Unknown, A Play)", "1887-05")


def test_the_date_that_was_taken_is_named_and_another_can_be_chosen(read, write, said):
    letter = tei(
        dates="<bibl><date>1990</date></bibl>", profile='<creation><date notBefore="1701"/></creation>'
    )
    paths = write("a.xml", tei()), write("b.xml", letter), write("c_1950.xml", tei(dates=""))
    with said() as warnings:
        assert read(*paths, every=1).periods == ("1701", "1887", "1950")
    assert "firstEdition was taken" in warnings[0] and "printSource 1889" in warnings[0]
    assert "creation was taken" in warnings[1] and "dates only the file itself" in warnings[2]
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
        body = f'<p>The &a; &b; &odd; <xi:include href="{address}/d"/> end</p>'
        with said() as warnings:
            corpus = read(write("a.xml", prolog + tei(body)), ["the"])
        server.shutdown()
    assert (sentences(corpus), requests) == (["the end"], [])
    assert "&a; in a.xml, &b; in a.xml, &odd; in a.xml" in warnings[0]
    assert "never fetched" in warnings[1] and f"{address}/d" in warnings[1]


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


def test_html(read, write, sentences):
    page = """<!DOCTYPE html><meta charset="windows-1250"><title>News</title>
        <meta name="DC.date" content="1961">
        <style>p {}</style><nav><a href="/">Home</a></nav><h1>The Łódź cloud</h1><script>a = "<p>"</script>
        <p>It <b>w</b>ent<sup>1</sup> by &amp;<br>on.<!-- no --><![x]><p>We left<table><td>One<td>Two"""
    for name in ("a.html", "a.txt"):
        corpus = read(write(name, page.encode("cp1250")), ["the"])
        assert sentences(corpus) == ["the łódź cloud", "it went 1 by on", "we left", "one", "two"]
        assert corpus.sentence(0, 0)[1:] == (f"{name} (News)", "1961")


def test_word(read, write, sentences, said):
    document = docx.Document()
    paragraph = document.add_paragraph("The cl")
    paragraph.add_run("oud went ").bold = True
    for change in (
        "<w:del {}><w:r><w:delText>far</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>by</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    document.add_table(1, 1).cell(0, 0).text = "In a table"
    document.save(content := io.BytesIO())
    path = write("texts/manual.docx", content.getvalue())
    assert sentences(read(path, ["the"])) == ["the cloud went by", "in a table"]
    with said() as warnings:
        read(write("texts/a.txt", "The sky").parent, ["the"])
    assert "beside files of other formats" in warnings[0] and "manual.docx" in warnings[0]


def pdf(*pages):
    with PdfPages(content := io.BytesIO()) as book:
        for text in pages:
            figure = Figure()
            figure.text(0.1, 0.5, text) if text else figure.figimage([[0, 1], [1, 0]])
            book.savefig(figure)
    return content.getvalue()


def test_pdf(read, write, sentences, said):
    with said() as warnings:
        corpus = read(write("a.pdf", pdf("The cloud is inter-", "", "national. We left.")), ["the"])
    assert sentences(corpus) == ["the cloud is international", "we left"]
    assert "a.pdf (1 page: 2)" in warnings[0]
    with pytest.raises(InputError, match=r"scan\.pdf holds no text, and may be a scan"):
        read(write("scan.pdf", pdf("")), ["the"])

"""The formats that lay text out: HTML, EPUB, Word, PDF, scanned pages and subtitles."""

import io

import docx
import pytest
from docx.enum.text import WD_BREAK
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from readers.samples import BOOK, FERRY, zipped

from lexshift.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")


def test_html(read, write, sentences):
    page = """<!DOCTYPE html><meta charset="windows-1250"><title>News</title>
        <meta name="DC.date" content="1961">
        <style>p {}</style><nav><a href="/">Home</a></nav><h1>The Łódź cloud</h1><script>a = "<p>"</script>
        <p>It <b>w</b>ent<sup>1</sup> by &amp;<br>on.<!-- no --><![x]><p>We left<table><td>One<td>Two"""
    for name in ("a.html", "a.txt"):
        corpus = read(write(name, page.encode("cp1250")), ["the"])
        assert sentences(corpus) == ["the łódź cloud", "it went by on", "we left", "one", "two"]
        assert corpus.sentence(0, 0)[1:] == (f"{name} (News)", "1961")


def test_word(read, write, sentences):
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
    path = write("a.docx", content.getvalue())
    assert sentences(read(path, ["the"])) == ["the cloud went by", "in a table"]


def pdf(*pages):
    with PdfPages(content := io.BytesIO()) as book:
        for text in pages:
            figure = Figure()
            figure.text(0.1, 0.5, text) if text else figure.figimage([[0, 1], [1, 0]])
            book.savefig(figure)
    return content.getvalue()


@pytest.mark.parametrize(
    ("page", "words"),
    [("The caf´e gr¨un tr`es", "the café grün très"), ("The café d´or", "the café d or")],
)
def test_a_pdf_from_tex_has_its_accents_on_their_letters(page, words, read, write, sentences):
    assert sentences(read(write("a.pdf", pdf(page)), ["the"])) == [words]


def test_pdf(read, write, sentences, said):
    with said() as warnings:
        corpus = read(write("a.pdf", pdf("The cloud is inter-", "", "national. We left.")), ["the"])
    assert sentences(corpus) == ["the cloud is international", "we left"]
    assert "a.pdf (1 page: 2)" in warnings[0]
    with pytest.raises(InputError, match=r"scan\.pdf holds no text, and may be a scan"):
        read(write("scan.pdf", pdf("")), ["the"])


@pytest.mark.parametrize("kind", [WD_BREAK.PAGE, WD_BREAK.COLUMN, WD_BREAK.LINE])
def test_a_break_in_word_parts_words(kind, read, write, sentences):
    document = docx.Document()
    run = document.add_paragraph().add_run("The cloud")
    run.add_break(kind)
    run.add_text("went by.")
    document.save(content := io.BytesIO())
    assert sentences(read(write("a.docx", content.getvalue()), ["the"])) == ["the cloud went by"]


def test_running_heads_are_no_text(read, write, sentences, capsys):
    lines = ["The cloud is inter-", "national and it", "went by today."]
    pages = (f"Annals of Weather {page}\n{line}\n- {page} -" for page, line in enumerate(lines, 9))
    corpus = read(write("a.pdf", pdf(*pages)), ["the"])
    assert sentences(corpus) == ["the cloud is international and it went by today"]
    assert "running heads and page numbers: a.pdf (6 lines)" in capsys.readouterr().err


@pytest.mark.parametrize("name", FERRY)
@pytest.mark.parametrize("saving", ["as named", "txt", "windows"])
def test_scanned_pages_and_subtitles(name, saving, read, write, sentences):
    content = FERRY[name].replace("\n", "\r\n").encode("utf-16") if saving == "windows" else FERRY[name]
    corpus = read(write("a.txt" if saving == "txt" else name, content), ["the"])
    assert sentences(corpus) == ["the ferry left the harbour", "nobody waved"]


def test_a_line_of_alto_may_be_one_string(read, write, sentences):
    lines = "".join(
        f'<TextLine><String CONTENT="{line}"/></TextLine>' for line in ("Obst-", "und Wein¬", "bau=", "ern")
    )
    page = (
        f"<alto><Layout><Page><PrintSpace><TextBlock>{lines}</TextBlock></PrintSpace></Page></Layout></alto>"
    )
    assert sentences(read(write("a.xml", page), ["und"])) == ["obst und weinbauern"]


def test_an_epub_is_read_in_the_order_of_its_spine(read, write, sentences):
    corpus = read(write("a.epub", zipped(BOOK)), ["the"])
    assert sentences(corpus) == ["the ferry left the harbour", "nobody waved"]
    assert corpus.sentence(0, 0)[1:] == ("a.epub (Unknown, The Ferry)", "")
    dated = BOOK["book/content.opf"].replace("<dc:date>", '<dc:date event="original-publication">')
    assert (
        read(write("b.epub", zipped(BOOK | {"book/content.opf": dated})), ["the"]).sentence(0, 0).date
        == "2020"
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"book/a.xhtml": bytes(range(256)) * 9}, "is locked"),
        ({"book/a.xhtml": None}, "lacks its chapter book/a.xhtml"),
        ({"META-INF/container.xml": None}, "is not an EPUB book"),
    ],
    ids=range(3),
)
def test_a_faulty_epub_is_refused(change, message, read, write):
    members = {name: content for name, content in (BOOK | change).items() if content}
    with pytest.raises(InputError, match=f"a.epub {message}"):
        read(write("a.epub", zipped(members)), ["the"])


def test_an_unpacked_epub(read, write, sentences, tmp_path):
    for name in ("mimetype", "META-INF/container.xml", "book/content.opf", "book/a.xhtml"):
        write(f"c/{name}", BOOK[name])
    assert sentences(read(tmp_path / "c", ["nobody"])) == ["nobody waved"]

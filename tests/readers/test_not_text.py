"""What is not running text: tiers, tags, manifests, hidden text, the marks of notes and unreadable fonts."""

import json
from pathlib import Path

import pytest
from readers.samples import zipped
from readers.saving import HELVETICA, drawn, word

import lexshift
from lexshift.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")

CASES = Path(__file__).parent / "cases"
FERRY = ["the ferry leaves the quay at dawn"]
TEXT = "The ferry leaves the quay at dawn."
CHECKSUM = "bfb5ad551b3443ae54abb4fbc32fcebc"


@pytest.fixture
def words(read, write, sentences):
    """The sentences of a file with this name and content."""
    return lambda name, content, **options: sentences(read(write(name, content), ["the"], **options))


def test_chat(read, sentences):
    corpus = read(CASES / "chat-transcript/early.cha", CASES / "chat-transcript/late.cha")
    assert sentences(corpus) == ["big boat", "yes the boat is going home"]
    assert corpus.sentence(0, 0).date == "04-MAR-1971"


@pytest.mark.parametrize("name", ["a.cha", "a.txt"])
def test_the_codes_of_chat_are_no_words(name, words):
    transcript = """@UTF8\n@Begin\n@Comment:\tat the\n\tquay
*CHI:\t&-um <the bo:at> [//] the (.) ship@c 0is go(ing) [= points] xxx\n\thome &=laughs +... \x1512_340\x15
%com:\the points\n\tat it\n*MOT:\t0 [=! nods] .\n*MOT:\t+< (be)cause ↑yes ⌈it is⌉ ?\n@End"""
    assert words(name, transcript) == ["the boat the ship going home", "because yes it is"]


@pytest.mark.parametrize(
    ("name", "content", "format"),
    [
        (
            "a.eaf",
            '<?xml version="1.0"?>\n<ANNOTATION_DOCUMENT AUTHOR=""><TIER/></ANNOTATION_DOCUMENT>',
            "ELAN",
        ),
        (
            "a.TextGrid",
            'File type = "ooTextFile"\nObject class = "TextGrid"\n\nxmin = 0'.encode("utf-16"),
            "TextGrid",
        ),
        ("a.txt", "\\_sh v3.0  400  Text\n\n\\ref 1\n\\tx the ferry", "Toolbox"),
        ("a.txt", "\\ref 1\n\\tx le bac\n\\ge the ferry\n\\ft The ferry.", "Toolbox"),
        ("a.exb", '<?xml version="1.0"?>\n<!-- a -->\n<basic-transcription><head/>', "EXMARaLDA"),
        ("a.trs", '<?xml version="1.0"?>\n<!DOCTYPE Trans SYSTEM "a.dtd">\n<Trans scribe="">', "Transcriber"),
        ("a.psd", "( (IP-MAT (NP-SBJ (D The) (N ferry))\n (VBD left)))", "treebank"),
        ("a.txt", f"{CHECKSUM}  a letter.txt\n{CHECKSUM} *b.txt\n", "checksums"),
        ("a.txt", f"MD5 (letter.txt) = {CHECKSUM}\n", "checksums"),
        ("a.txt", "texts/a.txt\ntexts/b.xml\nhttps://example.org/c 35 data/c.txt", "list of files"),
    ],
    ids=range(10),
)
def test_tiers_and_lists_are_refused_by_name(name, content, format, words):
    with pytest.raises(InputError, match=f"{name} is .*{format}"):
        words(name, content)


def test_slash_tags(read, sentences):
    corpus = read(CASES / "slash-tags/early.txt", CASES / "slash-tags/late.txt")
    assert sentences(corpus)[0] == "the ferry left the quay at dawn"
    assert len(corpus.uses("at", 0)) == 4
    assert corpus.sentence(0, 0).text == "The ferry left the quay at dawn ."


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("The_AT ferries_NN2 left_VVD\nthe_AT quay_NN1 ._.", None),
        ("<s>\nThe_AT ferries_NN2 left_VVD the_AT quay_NN1 ._.\n</s>", None),
        ("[ The/DT ferries/NNS ]\nleft/VBD\n[ the/DT quay/NN ]\n./.\n\n======", None),
        ("The_DT\nferries_NNS\nleft_VBD\nthe_DT\nquay_NN\n._SENT", None),
        (
            "The/DT/the ferries/NN/ferry left/VB/leave the/DT/the quay/NN/quay ././.",
            "the ferry leave the quay",
        ),
        (
            "The|the|DT ferries|ferry|NN left|leave|VB the|the|DT quay|quay|NN .|.|.",
            "the ferry leave the quay",
        ),
    ],
    ids=range(6),
)
def test_other_ways_to_attach_tags(text, lemmas, words):
    assert words("a.txt", text) == ["the ferries left the quay"]
    if lemmas:
        assert words("b.txt", text, layer="lemma") == [lemmas]


@pytest.mark.parametrize(
    "text",
    [
        "he/she and/or the/a went/walked",
        "the plane_nn left the land_nn at dawn",
        "New_York Los_Angeles the San_Diego Las_Vegas New_Haven",
        "the boat/ the quay/ all sleep/ one wakes/",
    ],
)
def test_slashes_and_underscores_need_not_be_tags(text, words):
    assert words("a.txt", text) == words("b.txt", text, format="text")


def test_tokenized_text_keeps_its_tags(words):
    assert words("a.txt", text := "a_DT plane_NN left_VB the quay_NN ._.", tokenized=True) == [text]


def test_bagit(read, sentences):
    assert sentences(read(CASES / "bagit-manifest/early", CASES / "bagit-manifest/late")) == FERRY


def test_only_the_payload_of_a_bag_is_text(read, write, words, sentences, tmp_path):
    members = {"bag/bagit.txt": "BagIt-Version: 1.0", "bag/notes/a.txt": "A note.", "bag/data/a.txt": TEXT}
    for name, content in members.items():
        write(f"bags/{name}", content)
    assert sentences(read(tmp_path / "bags", ["the"])) == words("a.zip", zipped(members)) == FERRY


def test_a_catalogue_with_paths_in_its_text_column(read, sentences):
    assert sentences(read(CASES / "catalogue-text-column/harvest", every=10)) == FERRY
    with pytest.raises(InputError, match=r"results\.csv lists other files.*'text' holds paths"):
        read(CASES / "catalogue-text-column/harvest/results.csv", every=10)


def test_a_catalogue_whose_first_file_is_missing(words):
    catalogue = "file,abstract\ngone.txt,A summary.\na.txt,A summary.\nb.txt,A summary."
    assert words("a.zip", zipped({"list.csv": catalogue, "a.txt": TEXT, "b.txt": TEXT})) == FERRY * 2


def test_a_saved_result_among_the_texts_is_passed_over(read, write, sentences, tmp_path):
    early, late = (write(f"{name}/a.txt", f"{TEXT}\n" * 30).parent for name in ("early", "late"))
    options = {"model": "frequency", "threshold": "mu", "runs": 1, "jobs": 1, "as_is": True}
    lexshift.detect(early, late, targets=["ferry", "quay", "dawn"], **options).save(early / "result")
    write("early/more/manifest.json", json.dumps({"format": "letters"}))
    write("early/more/b.txt", "It came back.")
    assert set(sentences(read(early, late, as_is=True))) == {*FERRY, "it came back"}


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


RAISED = '<w:vertAlign w:val="superscript"/>'


def test_hidden_text_in_word(words):
    styles = """<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>
        <w:style w:styleId="Heir"><w:basedOn w:val="Secret"/></w:style>
        <w:style w:styleId="Circle"><w:basedOn w:val="Circle"/></w:style>"""
    runs = [
        *(run("The ferry "), run("hidden ", "<w:vanish/>"), run("leaves ", '<w:vanish w:val="0"/>')),
        *(run("secret ", '<w:rStyle w:val="Heir"/>'), run("the quay ", '<w:rStyle w:val="Circle"/>')),
        run("at dawn.", "<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>"),
    ]
    hidden_mark = "<w:pPr><w:rPr><w:vanish/></w:rPr></w:pPr>"
    hidden = f'<w:p><w:pPr><w:pStyle w:val="Heir"/></w:pPr>{run("No")}</w:p>'
    body = f"<w:p>{hidden_mark}{''.join(runs)}</w:p>{hidden}"
    assert words("a.docx", word(body, styles)) == FERRY


def test_hidden_text_in_html(words):
    page = """<html><style>/* .lead {display:none} */ .gone, p#also {display: none} .tab {display:none}
        .tab.open {display:block} @media print {.lead {display:none}} body {display:none}</style>
        <body style="visibility:hidden"><p class="lead">The ferry <span style="DISPLAY: none">no</span>
        <span class="gone"><b>no</b></span> <del>no</del> <span class="tab open">leaves</span>
        <i hidden>no</i> <span class="gone" style="display:inline">the quay</span>
        <a class="sr-only">no</a> at dawn.<p id="also">No"""
    assert words("a.html", page) == FERRY


def test_rtf(words):
    text = r"""{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0\fcharset0 Times;}{\f1\fcharset204 Arial;}}
{\info{\title No}}{\header No\par}{\*\generator No}The caf\'e9 {\v no }\v no \v0 {\deleted no }is
 cl{\b os}
ed{\footnote No.}.\par{\f1 \'e4\'e0} \u322\'3f\'f3d{\uc0\u378} \u-10187?\u-9216?{\pict\bin3 }}} 00ff}
 {\field{\*\fldinst HYPERLINK "no"}{\fldrslt link}}\cell End}"""
    assert words("a.rtf", text) == ["the café is closed", "да łódź \U0001d400 link", "end"]


PARTS = [
    *(
        "The ferry",
        ["1", "2"],
        " left",
        ["3, 4"],
        " with M",
        ["r"],
        " Reed on the 2",
        ["nd"],
        " of May 1961",
        ["5"],
    ),
    *(".", ["[a]"], " ", ["6"], "It came back", ["7"], "."),
]


@pytest.mark.parametrize(
    ("suffix", "whole", "plain", "raised"),
    [
        ("docx", "<w:p>{}</w:p>", run("{}"), run("{}", RAISED)),
        ("docx", "<w:p>{}</w:p>", run("{}"), run("{}", '<w:rStyle w:val="Note"/>')),
        ("html", "<p>{}", "{}", '<sup><a href="#n">{}</a></sup>'),
        ("html", "<style>.n {{vertical-align: super}}</style><p>{}", "{}", '<span class="n">{}</span>'),
        ("rtf", "{{\\rtf1 {}}}", "{}", "{{\\super {}}}"),
        ("rtf", "{{\\rtf1 {}}}", "{}", "\\super {}\\nosupersub "),
    ],
    ids=range(6),
)
def test_raised_numbers_are_notes_and_raised_letters_belong_to_their_words(
    suffix, whole, plain, raised, words
):
    parts = (plain.format(one) if isinstance(one, str) else "".join(map(raised.format, one)) for one in PARTS)
    content = whole.format("".join(parts))
    if suffix == "docx":
        content = word(content, f'<w:style w:styleId="Note"><w:rPr>{RAISED}</w:rPr></w:style>')
    assert words(f"a.{suffix}", content) == [
        "the ferry left with mr reed on the 2nd of may 1961",
        "it came back",
    ]


def test_raised_numbers_in_a_pdf(words):
    raised = b"/F 6 Tf %d 4 Td (%b) Tj /F 10 Tf %d -4 Td"
    page = b"(The ferry) Tj %b ( left on the 2) Tj %b ( in CO) Tj /F 6 Tf 29 -2 Td (2) Tj" % (
        raised % (41, b"12", 7),
        raised % (55, b"nd", 7),
    )
    assert words("a.pdf", drawn(page)) == ["the ferry left on the 2nd in co2"]


def test_a_pdf_whose_font_has_no_letters(read, sentences, said):
    with said() as warnings:
        corpus = read(CASES / "pdf-no-unicode/early", CASES / "pdf-no-unicode/late")
    assert sentences(corpus) == FERRY
    assert "does not say which letters it draws: second.pdf" in warnings[0]


@pytest.mark.parametrize(
    ("font", "codes"),
    [
        (
            {
                "/Subtype": "/Type0",
                "/Encoding": "/Identity-H",
                "/DescendantFonts": [{"/Subtype": "/CIDFontType2"}],
            },
            b"0037004b0048",
        ),
        ({"/Subtype": "/TrueType", "/BaseFont": "/ABCDEF+Own"}, b"01020304"),
        (HELVETICA | {"/Encoding": {"/Differences": [65, "/g12", "/g13", "/g14"]}}, b"414243"),
    ],
    ids=range(3),
)
def test_only_the_text_in_an_unreadable_font_is_left_out(font, codes, words, said):
    with said() as warnings:
        page = b"(%b) Tj T* /G 10 Tf <%b> Tj" % (TEXT.encode(), codes)
        assert words("a.pdf", drawn(page, G=font)) == FERRY
    assert "which letters it draws (it needs OCR): a.pdf (1 page: 1)" in warnings[0]


def test_alto_with_a_space_at_the_end_of_a_line(words):
    lines = "".join(f'<TextLine><String CONTENT="{one}"/><SP/></TextLine>' for one in ("The", "har-", "bour"))
    page = (
        f"<alto><Layout><Page><PrintSpace><TextBlock>{lines}</TextBlock></PrintSpace></Page></Layout></alto>"
    )
    assert words("a.xml", page) == ["the harbour"]


@pytest.mark.parametrize("name", ["report.html", "report_1961.html"])
def test_a_report_among_the_texts_is_passed_over_as_such(name, read, write, sentences, said):
    template = (Path(lexshift.__file__).parent / "views/assets/page.html").read_text(encoding="utf-8")
    head = template[template.index("<!doctype") : template.index("</head>")]
    write(f"texts/{name}", f"{head}</head><body><p>These words changed.</p></body></html>")
    paths = [write(f"texts/{letter}.txt", TEXT) for letter in "abc"]
    with said() as messages:
        assert sentences(read(paths[0].parent, ["the"], as_is=True)) == FERRY * 3
    assert f"Passed over, as it is a report that lexshift wrote: {name}." in messages

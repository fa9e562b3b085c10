"""Files that hold many texts: the exports of newspaper databases, and corpora coded for other tools."""

from pathlib import Path

import pytest
from readers.news import ARTICLES, EUROPRESSE_PAGES, EXPORTS, NEXIS_COVER, SENTENCES
from readers.saving import SAVED_AS, as_docx, as_pdf

from lexshift.errors import InputError
from lexshift.readers.formats import Reader
from lexshift.readers.options import Reading

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")

CASES = Path(__file__).parent / "cases"
DOWNLOAD = "download-2023-12-18"
ESSAY = "The press wrote little of the ferry. We read all that it did write, and counted the words.\n\n"


def documents(path, **options):
    """Each document, with its text in place of its batches."""
    reader = Reader([path], ["source"], Reading(**options))
    found = [
        (document, " ".join(" ".join(text for batch in document.batches for text in batch).split()))
        for _, document in reader.documents(lambda _: None)
    ]
    reader.warn()
    return found


def assert_are_the_articles(path):
    found = documents(path)
    assert [text for _, text in found] == [one["text"].replace("|", " ") for one in ARTICLES]
    for (document, _), article in zip(found, ARTICLES, strict=True):
        assert (document.year, document.fields["title"]) == (article["year"], article["title"])
        assert document.fields["source"].removesuffix(" no. 12") == article["source"]


@pytest.mark.parametrize("suffix", SAVED_AS)
@pytest.mark.parametrize("layout", EXPORTS)
def test_each_article_is_a_document(layout, suffix, write, said):
    with said() as warnings:
        assert_are_the_articles(write(f"{DOWNLOAD}.{suffix}", SAVED_AS[suffix](EXPORTS[layout])))
    assert not warnings


@pytest.mark.parametrize("layout", EUROPRESSE_PAGES)
def test_europresse_names_the_parts_of_its_pages(layout, write):
    assert_are_the_articles(write(f"{DOWNLOAD}.HTML", EUROPRESSE_PAGES[layout]))


@pytest.mark.parametrize("layout", sorted(EXPORTS.keys() - {"proquest-printed"}))
def test_the_author_is_metadata(layout, write):
    authors = {document.fields["author"] for document, _ in documents(write("a.txt", EXPORTS[layout]))}
    assert authors in ({"Ada Brook"}, {"Brook, Ada"})


def test_nexis_as_word(read, sentences):
    corpus = read(CASES / "nexis-docx/early.docx", CASES / "nexis-docx/late.docx")
    assert sentences(corpus) == ["the ferry left the quay at dawn", "the ferry waited for the mail"]
    assert [corpus.sentence(0, at)[1:] for at in (0, 1)] == [
        ("early.docx, article 1 (Ada Brook, Ferry returns, The Harbour Gazette)", "March 4, 1991"),
        ("early.docx, article 2 (Ada Brook, Mail is late, The Harbour Gazette)", "June 9, 1992"),
    ]


def test_proquest_is_not_dated_by_its_download(read):
    corpus = read(CASES / "proquest-download-date/downloads", every=1)
    assert list(corpus.periods) == ["1991", "1992", "2018", "2019"]


def test_articles_can_be_chosen_and_grouped(read, write, sentences):
    path = write("a.txt", EXPORTS["nexis"])
    assert sentences(read(path, group_by="source")) == SENTENCES[3:]
    assert sentences(read(path, path, where="source=The Harbour Gazette")) == SENTENCES[:3]


@pytest.mark.parametrize("layout", ["nexis", "lexisnexis"])
def test_an_article_without_a_date_takes_none_from_the_download(layout, write):
    path = write(f"{DOWNLOAD}.txt", EXPORTS[layout].replace("March 4, 1992 Monday", ""))
    assert [document.year for document, _ in documents(path)] == [1991, None]
    assert [document.year for document, _ in documents(path, date_pattern=r"-(\d{4})-")] == [1991, 2023]


def test_a_magazine_has_only_a_month(write):
    path = write("a.txt", EXPORTS["nexis"].replace("March 4, 1991 Monday", "March/April 1991"))
    assert_are_the_articles(path)


def test_a_file_for_each_article_and_their_list(write, tmp_path):
    articles = EXPORTS["nexis-german"].split("Ende des Dokuments")[:2]
    for number, article in enumerate(articles):
        write(f"files/{number}.DOCX", as_docx(article + "Ende des Dokuments"))
    write("files/Files (2)_doclist.DOCX", as_docx(NEXIS_COVER.replace("|", "\n\n")))
    assert_are_the_articles(tmp_path / "files")


def test_an_export_among_other_files_is_no_manual(write, tmp_path):
    for number in range(3):
        write(f"files/{number}.txt", EXPORTS["lexisnexis"])
    write("files/Files.docx", as_docx(EXPORTS["nexis"]))
    assert len(documents(tmp_path / "files")) == 8


def test_a_long_cover_and_many_articles(write):
    cover, articles = NEXIS_COVER.replace("|", "\n\n"), EXPORTS["nexis-german"]
    found = documents(write("a.txt", f"{cover}\n\n" * 400 + articles * 200))
    assert [document.year for document, _ in found] == [1991, 1992] * 200
    assert found[0][0].fields["title"] == ARTICLES[0]["title"]


def test_a_pdf_wraps_a_long_title_and_repeats_it_on_the_next_page(write):
    title = "A very long title " * 6 + "ends"
    text = EXPORTS["nexis"].replace(ARTICLES[0]["title"], title)
    text = text.replace("IN the end", f"{title[:60]}....\n\nIN the end")
    document, text = documents(write("a.pdf", as_pdf(text)))[0]
    assert (document.fields["title"], text) == (title, ARTICLES[0]["text"].replace("|", " "))


def test_a_heading_in_a_text_does_not_end_it(write):
    path = write("a.txt", EXPORTS["nexis"].replace("IN the end", "Classification\n\nIN the end"))
    assert documents(path)[0][1].endswith("Classification IN the end it came back.")


def test_a_rule_in_a_text_does_not_end_its_record(write):
    path = write("a.txt", EXPORTS["proquest"].replace("IN the end", "_" * 60 + "\nIN the end"))
    assert_are_the_articles(path)


def test_a_record_without_its_text_is_named(write, said):
    path = write("a.txt", EXPORTS["proquest"].replace(ARTICLES[1]["text"], "Not available."))
    with said() as warnings:
        assert len(documents(path)) == 1
    assert "has only its header: a.txt, article 2" in warnings[0]


def test_records_without_any_text_are_refused(write):
    with pytest.raises(InputError, match="has only the headers of articles from ProQuest"):
        documents(write("a.txt", EXPORTS["proquest"].replace("Full text:", "Abstract:")))


def test_the_oldest_lexisnexis_labels_its_headline_and_body(write):
    text = EXPORTS["lexisnexis"].replace("DATELINE: Quay\n\n", "BODY: ")
    for title in (article["title"] for article in ARTICLES):
        text = text.replace(title, f"HEADLINE: {title}")
    assert_are_the_articles(write("a.txt", text))


def test_prose_beside_the_articles_is_kept(write, said):
    with said() as warnings:
        found = documents(write(f"{DOWNLOAD}.txt", EXPORTS["nexis"] + "\n" + ESSAY))
    assert [document.year for document, _ in found] == [1991, 1992, None]
    assert found[2][1] == ESSAY.strip() and "outside the articles" in warnings[0]


@pytest.mark.parametrize("layout", EXPORTS)
@pytest.mark.parametrize("above", [1, 40, 80])
def test_an_essay_that_quotes_an_export_loses_nothing(layout, above, write):
    found = documents(write("a.txt", ESSAY * above + EXPORTS[layout] + "\n" + ESSAY * (80 - above)))
    assert sum(text.count("We read all") for _, text in found) == 80
    assert len(found) == 1


@pytest.mark.parametrize(
    "text",
    [
        "A will\n\nMarch 4, 1991\n\nBody\n\nI leave my boat to the town.\n\nEnd of Document",
        "Boat for sale\n\nLength: 12 metres\n\nIt has sailed since 1991.\n\nLanguage: English",
        "An essay\n\n500 words\n\n4 March 1991\n\nThe ferry left.",
        "Document 1 of 2\n\nA letter\n\nMarch 4, 1991\n\nThe ferry left.\n\nDocument 2 of 2\n\nIt came back.",
        "Title: The Ferry\n\nAuthor: Unknown\n\nPublication date: 1991\n\nFull text: The ferry left.",
        "The ferry left.\n\n****\n\nIt came back.\n\n**** *sigh*\n\nIt left again.",
        "Let us suppose that\nthe ferry left\n<a=b>\nand came back",
    ],
    ids=range(7),
)
def test_prose_with_a_line_like_an_exports_is_prose(text, write):
    path = write("a.txt", text)
    assert [text for _, text in documents(path)] == [text for _, text in documents(path, format="text")]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (EXPORTS["nexis-german"].replace("Ende des Dokuments", "Slut på dokument"), "Nexis"),
        (NEXIS_COVER.replace("|", "\n"), "Nexis"),
        (EXPORTS["europresse"].replace("Ada Brook", "Nom de la source"), "Europresse"),
        ("A title\nThe ferry left.\nGale Document Number: GALE|A1\n" * 2, "Gale"),
    ],
    ids=range(4),
)
def test_an_unknown_layout_is_refused_by_name(text, name, write):
    with pytest.raises(InputError, match=f"a.txt is an export from {name}"):
        documents(write("a.txt", text))
    assert len(documents(write("a.txt", text), format="text")) == 1


@pytest.mark.parametrize(
    "text",
    [
        "\n**** *annee_1991 *journal_le_port\n-*titre\nLe bac part.\n**** *annee_1992 *journal_ile"
        "\nIl revient.",
        "0001 *1991 *journal_le_port\nLe bac part.\n\n0002 *1992 *journal_ile\nIl revient.",
        "<journal=le_port>\n<annee=1991> <page=1>\n§ Le bac <page=2>part."
        "\n<annee=1992><journal=ile>Il revient.",
    ],
    ids=["iramuteq", "alceste", "lexico"],
)
def test_coded_corpora(text, write):
    found = [(one.year, one.fields["journal"], text) for one, text in documents(write("a.txt", text))]
    assert found == [(1991, "le_port", "Le bac part."), (1992, "ile", "Il revient.")]


def test_a_key_of_lexico_holds_until_it_is_given_again(write):
    path = write("a.txt", "<annee=1991>\n<texte=a>\nLe bac part.\n<texte=b>\nIl revient.")
    assert [(one.year, one.fields["texte"]) for one, _ in documents(path)] == [(1991, "a"), (1991, "b")]


def test_a_coded_corpus_without_dates_takes_that_of_its_name(write):
    assert documents(write("1991.txt", "**** *journal_ile\nLe bac part."))[0][0].year == 1991


def test_the_footer_of_proquest_is_no_document(write, said):
    rule = "_" * 60
    record = (
        f"{rule}\n\nThe ferry\n\nFull text: The ferry left.\n\nPublication title: The Post\n\n"
        "Publication date: Mar 4, 1961\n\nProQuest document ID: 11\n\nDatabase: Newspapers\n\n"
    )
    footer = "Contact ProQuest\nDatabase copyright © 2024 ProQuest LLC. All rights reserved. - Terms\n"
    with said() as messages:
        found = documents(write("download.txt", f"{record}{record}{rule}\n\n{footer}"))
    assert [text for _, text in found] == ["The ferry left."] * 2 and not messages

"""Save invented text as Word, RTF, HTML and PDF, in as few bytes as each format allows."""

import html
import io
import textwrap

from pypdf import PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, NumberObject, StreamObject
from readers.samples import zipped

HELVETICA = {"/Subtype": "/Type1", "/BaseFont": "/Helvetica", "/Encoding": "/WinAnsiEncoding"}


def paragraphs(text):
    return [" ".join(one.split()) for one in text.split("\n\n") if one.strip()]


def word(body, styles=""):
    return zipped(
        {
            "word/document.xml": f'<w:document xmlns:w="w"><w:body>{body}</w:body></w:document>',
            "word/styles.xml": f'<w:styles xmlns:w="w">{styles}</w:styles>',
        }
    )


def as_docx(text):
    texts = (html.escape(one).replace(": ", ":\xa0") for one in paragraphs(text))
    return word("".join(f"<w:p><w:r><w:t>{one}</w:t></w:r></w:p>" for one in texts))


def as_html(text):
    return "<html><body>" + "".join(f"<p>{html.escape(one)}</p>" for one in paragraphs(text))


def as_rtf(text):
    body = "\\par\r\n".join(paragraphs(text))
    return "{\\rtf1\\ansi " + "".join(one if one.isascii() else f"\\u{ord(one)}?" for one in body) + "}"


def as_windows_text(text):
    return text.replace("\n", "\r\n").encode("utf-16")


def drawn(*contents, **fonts):
    """A PDF with a page for each content stream. The font `/F` is Helvetica."""

    def converted(value):
        if isinstance(value, dict):
            return DictionaryObject({NameObject(key): converted(one) for key, one in value.items()})
        if isinstance(value, list):
            return ArrayObject(map(converted, value))
        return NumberObject(value) if isinstance(value, int) else NameObject(value)

    writer = PdfWriter()
    for content in contents:
        page, stream = writer.add_blank_page(612, 792), StreamObject()
        stream.set_data(b"BT /F 10 Tf 50 750 Td 12 TL " + content + b" ET")
        page.replace_contents(stream)
        named = {f"/{name}": font for name, font in ({"F": HELVETICA} | fonts).items()}
        page[NameObject("/Resources")] = converted({"/Font": named})
    writer.write(saved := io.BytesIO())
    return saved.getvalue()


def as_pdf(text, lines_a_page=14):
    """Lines are wrapped and pages are numbered, and nothing shows where a paragraph ends."""
    lines = [line for one in paragraphs(text) for line in textwrap.wrap(one, 90)]
    pages = [lines[start : start + lines_a_page] for start in range(0, len(lines), lines_a_page)]
    numbered = ([f"Page {number} of {len(pages)}", *page] for number, page in enumerate(pages, 1))
    return drawn(
        *(b" ".join(b"<%b> Tj T*" % one.encode("cp1252").hex().encode() for one in page) for page in numbered)
    )


SAVED_AS = {
    "txt": str,
    "TXT": as_windows_text,
    "docx": as_docx,
    "html": as_html,
    "rtf": as_rtf,
    "doc": as_rtf,
    "pdf": as_pdf,
}

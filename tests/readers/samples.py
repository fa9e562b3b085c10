"""Invented files in several formats, each of which says "The ferry left the harbour. Nobody waved." """

import io
import zipfile


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def _lines(template, *lines):
    return "\n".join(template.format(line) for line in lines)


def _words(template, text):
    return "".join(map(template.format, text.split()))


_LINES = ("The ferry left the har-", "bour. Nobody waved.")
_STRING = '<String CONTENT="{}"/><SP/>'
_LINE = "<TextLine><TextEquiv><Unicode>{}</Unicode></TextEquiv></TextLine>"
FERRY = {
    "alto.xml": f"""<?xml version="1.0" encoding="UTF-8"?>
<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Description><fileName>1.tif</fileName></Description>
<Layout><Page><TopMargin><TextBlock><TextLine><String CONTENT="Gazette"/></TextLine></TextBlock></TopMargin>
<PrintSpace><ComposedBlock><TextBlock><TextLine>{_words(_STRING, "The ferry left the")}
<String CONTENT="har" SUBS_TYPE="HypPart1" SUBS_CONTENT="harbour"/><HYP CONTENT="-"/></TextLine>
<TextLine><String CONTENT="bour." SUBS_TYPE="HypPart2" SUBS_CONTENT="harbour"/>
<String CONTENT="No"/><HYP CONTENT="-"/></TextLine><TextLine>{_words(_STRING, "body waved.")}</TextLine>
</TextBlock></ComposedBlock></PrintSpace></Page></Layout></alto>""",
    "page.xml": f"""<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15">
<Metadata><Creator>A program</Creator></Metadata><Page><ReadingOrder><OrderedGroup>
<RegionRefIndexed index="1" regionRef="b"/><RegionRefIndexed index="0" regionRef="a"/>
</OrderedGroup></ReadingOrder>
<TextRegion id="h" type="header">{_LINE.format("Gazette")}</TextRegion>
<TextRegion id="c" custom="readingOrder {{index:2;}} structure {{type:catch-word;}}">
{_LINE.format("Then")}</TextRegion>
<TextRegion id="b"><TextLine><TextEquiv index="2"><Unicode>Nobodv</Unicode></TextEquiv>
<TextEquiv index="1"><Unicode>Nobody waved.</Unicode></TextEquiv></TextLine></TextRegion>
<TextRegion id="a">{_lines(_LINE, "The ferry left the har¬", "bour.")}
<TextEquiv><Unicode>The ferry left the har¬ bour.</Unicode></TextEquiv></TextRegion></Page></PcGts>""",
    "abbyy.xml": '<document xmlns="http://www.abbyy.com/FineReader_xml/schema.xml"><page><par>'
    + _lines(
        "<line><formatting>{}</formatting></line>",
        *(_lines("<charParams>{}</charParams>", *line) for line in _LINES),
    )
    + "</par></page></document>",
    "djvu.xml": "<DjVuXML><BODY><OBJECT><PARAGRAPH>"
    + _lines("<LINE>{}</LINE>", *(_words("<WORD>{}</WORD>", line) for line in _LINES))
    + "</PARAGRAPH></OBJECT></BODY></DjVuXML>",
    "page.hocr": '<?xml version="1.0"?>\n<html><body><span class="ocr_pageno">vii</span><p class="ocr_par">'
    + "".join(
        f'<span class="ocr_line">{words}</span>'
        for words in (_words('<span class="ocrx_word">\n <b>{}</b>\n</span>', line) for line in _LINES)
    ),
    "film.srt": """1
00:00:01,200 --> 00:00:03,400
{\\an8}[horn blows] <font color="#ff0">The ferry</font>
left

2
00:00:03,500 --> 00:00:05,900
- the harbour.
- CAPTAIN: <i>Nobody</i> waved.
""",
    "film.vtt": """WEBVTT - A film
Kind: captions

STYLE
::cue { color: white }

opening
00:01.200 --> 00:03.400 align:start position:0%
<v Captain>The<00:00:01.500><c> ferry</c><00:00:02.000><c> left</c>

NOTE A remark by the translator

second-cue
00:03.400 --> 00:05.900
The ferry left
the&nbsp;harbour. Nobody waved.
""",
    "film.sbv": """0:00:01.200,0:00:03.400
The ferry left the harbour.

0:00:03.500,0:00:05.900
Nobody waved.
""",
    "film.ass": """[Script Info]
Title: A film
ScriptType: v4.00+

[V4+ Styles]

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,A remark
Dialogue: 0,0:00:01.20,0:00:03.40,Default,Captain,0,0,0,,{\\i1}The ferry left\\Nthe harbour.
Dialogue: 0,0:00:03.50,0:00:05.90,Default,,0,0,0,,Nobody waved.
""",
    "film.ttml": """<tt xmlns="http://www.w3.org/ns/ttml"><body><div>
<p begin="00:00:01.200" end="00:00:03.400">The ferry left<br/>the harbour.</p>
<p begin="00:00:03.500" end="00:00:05.900">Nobody waved.</p></div></body></tt>""",
}
BOOK = {
    "mimetype": "application/epub+zip",
    "META-INF/container.xml": """<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container">
        <rootfiles><rootfile full-path="book/content.opf"/></rootfiles></container>""",
    "book/content.opf": """<package xmlns="http://www.idpf.org/2007/opf">
        <metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>The Ferry</dc:title>
        <dc:creator>Unknown</dc:creator><dc:date>2020</dc:date></metadata>
        <manifest><item id="a" href="a.xhtml"/><item id="z" href="text/z%201.xhtml"/>
        <item id="n" href="notes.xhtml"/><item id="t" href="toc.xhtml" properties="nav"/></manifest>
        <spine><itemref idref="t"/><itemref idref="z"/><itemref idref="n" linear="no"/><itemref idref="a"/>
        </spine></package>""",
    "book/a.xhtml": '<?xml version="1.0"?><html><head><title/></head><body><p>Nobody waved.</p>',
    "book/text/z 1.xhtml": """<html><body><p>The ferry<a epub:type="noteref">1</a> left the
        har<span role="doc-pagebreak">12</span>bour.</p><aside epub:type="footnote">A note.</aside>""",
    "book/notes.xhtml": "<p>A note.</p>",
    "book/toc.xhtml": "<p>Contents</p>",
}

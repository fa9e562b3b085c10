"""Tell a file's format from its suffix and its first lines, and refuse what is not running text."""

import re

from lexshift.readers import exports, markup, subtitles, tei
from lexshift.readers.annotated import FORM_NAMES
from lexshift.readers.chat import looks_like_chat
from lexshift.readers.conllu import looks_like_conllu
from lexshift.readers.document import column_key
from lexshift.readers.options import Reading
from lexshift.readers.rows import first_of
from lexshift.readers.sources import File, NotTextError
from lexshift.readers.tables import TEXT_NAMES, looks_like_table
from lexshift.readers.vertical import looks_like_vertical

FORMAT_OF_SUFFIX = {
    **{".csv": "csv", ".tsv": "tsv", ".tab": "tsv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl"},
    **{".parquet": "parquet", ".pq": "parquet", ".xlsx": "xlsx", ".xlsm": "xlsx"},
    **{".conllu": "conllu", ".conllup": "conllu", ".vrt": "vertical", ".vert": "vertical"},
    **{".tei": "tei", ".html": "html", ".htm": "html", ".xhtml": "html", ".hocr": "html"},
    **{".docx": "docx", ".pdf": "pdf", ".epub": "epub", ".rtf": "rtf", ".cha": "chat"},
    **dict.fromkeys((".srt", ".vtt", ".sbv", ".ass", ".ssa", ".sub", ".smi", ".ttml", ".dfxp"), "subtitles"),
}
_FORMAT_OF_ROOT = {
    **dict.fromkeys(tei.ROOTS, "tei"),
    **{"alto": "alto", "PcGts": "page", "DjVuXML": "djvu", "html": "html", "tt": "subtitles"},
}
_NOT_PROSE = (
    *(".xml", ".xsl", ".xsd", ".dtd", ".rng", ".svg", ".opf", ".ncx", ".css", ".js", ".py", ".r", ".sh"),
    *(".ipynb", ".yaml", ".yml", ".toml", ".tex", ".bib", ".ris", ".eml", ".mbox", ".warc", ".textgrid"),
)
_HTML = re.compile(r"<!doctype html|<html\b", re.IGNORECASE)
_NUMBERS = r"(?:[ \t,;]+[-+]?\d[\d.eE+-]*%?)++"
_WORD, _RANK = r"[^\s,;]++", r"\d+[ \t,;]+"
_COUNT_LINE = re.compile(
    rf"""\s* (?:{_RANK})? {_WORD} (?: (?:[ ]{_WORD}){{1,4}} (?=\t) )? {_NUMBERS} \s*  # the 300; of the<TAB>20
    | \s* {_RANK} {_WORD} (?<![.?!]) \s*  # 300 the
    """,
    re.VERBOSE,
)
_TIERED = {
    "an ELAN transcript": r"(?:<\?xml[^>]*>\s*)?<ANNOTATION_DOCUMENT\b",
    "an EXMARaLDA transcript": r"(?s:<.{0,500})?<(?:basic|segmented)-transcription\b",
    "a Transcriber transcript": r"(?s:<.{0,500})?<Trans\s",
    "interlinear text from FLEx": r"(?s:<.{0,500})<interlinear-text\b",
    "a Praat TextGrid": r"""(?:File type = )?"ooTextFile[^"]*"\s+(?:Object class = )?"TextGrid""",
    "a Toolbox file": r"\\_sh v\d|(?:\\[a-z]\w{0,7}(?:[ \t].*)?\n\s*){3}",
    "a treebank in Penn's brackets": r"\( ?\(?[A-Z][\w$*=.+-]*\s+(?:\(|<[^\s()]+\))",
}
"""How each of these formats starts."""
_INVENTORY_LINE = re.compile(
    r"""\s* (?: (?:\w+:)?[0-9a-f]{32,128} \s+ \S.* | \S.{0,300}? [\s,;=] [0-9a-f]{32,128}  # checksums
    | (?:https?|ftp)://\S+ (?:\s+[\d-]+\s+\S.*)?  # addresses, as in BagIt's fetch.txt
    | [^\s<>]{1,300}\.(?:txt|xml|html?|pdf|docx?|tiff?|jpe?g|jp2|png|wav|csv|json) ) \s*
    """,
    re.VERBOSE | re.IGNORECASE,
)
_SEPARATED_LINE = re.compile(r"[^<,; ]*[,; ].+")
_FEWEST_LINES, _MOST_LINES, _SHARE_OF_LINES = 5, 200, 0.8


def format_of(head: str, file: File, reading: Reading) -> str:
    """The format of a text file that starts with `head`. A suffix such as `.txt` or `.xml` says little."""
    by_suffix = FORMAT_OF_SUFFIX.get(file.suffix)
    if reading.format in ("html", "hocr"):  # The XML of scanned pages has little or no text between its tags.
        kind = _xml_format(head)
        return kind if kind in ("alto", "page", "abbyy", "djvu") else "html"
    if reading.format == "vertical":
        _refuse_counts(head, file)
        if "\t" not in head and _holds_for_most_lines(_SEPARATED_LINE, head):
            remedy = "Save it with tabs between its columns."
            raise NotTextError(file, "has commas or spaces where a vertical file has tabs", remedy)
    if reading.format != "auto":
        return reading.format
    if (keys := list(map(column_key, reading.columns))) and by_suffix in (None, "csv", "tsv"):
        if reading.text_column or first_of(TEXT_NAMES, keys) or not first_of(FORM_NAMES, keys):
            return by_suffix or "csv"
        return "conllu" if looks_like_conllu(head) else "vertical"
    return by_suffix or _by_content(head, file, reading)


def _by_content(head: str, file: File, reading: Reading) -> str:
    start = head.lstrip().partition("\n")[0].rstrip()
    if start.startswith('{"') and '":' in start:
        return "jsonl"
    if start.startswith("{\\rtf"):
        return "rtf"
    if looks_like_chat(head):
        return "chat"
    _refuse_tiers(head, file)
    if start.startswith("<") and (kind := "html" if _HTML.match(start) else _xml_format(head)):
        return kind
    if looks_like_table(head, reading):
        return "csv"
    if exports.may_start(head):
        return "text"
    if subtitles.TIMES.search(head, 0, 2000) or start == "[Script Info]":
        return "subtitles"
    if looks_like_conllu(head):
        return "conllu"
    _refuse_inventories(head, file)
    _refuse_counts(head, file)
    if looks_like_vertical(head):
        return "vertical"
    if file.suffix in _NOT_PROSE or start.startswith(("%PDF-", "<?xml", "\\documentclass")):
        remedy = "Convert its running text to plain text, a table or TEI."
        raise NotTextError(file, "is markup or code of a kind that lexshift does not read", remedy)
    return "text"


def _xml_format(head: str) -> str | None:
    root = markup.root_name(head)
    if root == "document" and "abbyy.com" in head[:2000]:
        return "abbyy"
    return _FORMAT_OF_ROOT.get(root, "tei" if re.search(r"<(\w+:)?teiHeader[\s>]", head) else None)


def _refuse_tiers(head: str, file: File) -> None:
    start = head[:2000].lstrip()
    for name, pattern in _TIERED.items():
        if re.match(pattern, start):
            remedy = "Export only its running text, as plain text or as a table."
            raise NotTextError(file, f"is {name}, whose tiers or tags are not running text", remedy)


def _refuse_inventories(head: str, file: File) -> None:
    starts_so = any(map(_INVENTORY_LINE.fullmatch, head[:2000].strip().split("\n")[:_FEWEST_LINES]))
    if starts_so and _holds_for_most_lines(_INVENTORY_LINE, head, fewest=1):
        reason = "is a list of files or checksums, not running text"
        raise NotTextError(file, reason, "Give the files that it lists.")


def _refuse_counts(head: str, file: File) -> None:
    """Refuse a file whose lines are words or n-grams with numbers, as in a frequency list or in vectors."""
    if _holds_for_most_lines(_COUNT_LINE, head):
        reason = "is a list of words with numbers, not running text"
        raise NotTextError(file, reason, "A word's meaning shows in its sentences, so give the text itself.")


def _holds_for_most_lines(pattern: re.Pattern[str], head: str, fewest: int = _FEWEST_LINES) -> bool:
    lines = [line for line in head.split("\n", _MOST_LINES)[:_MOST_LINES] if line.strip()]
    n_matching = sum(bool(pattern.fullmatch(line)) for line in lines)
    return len(lines) >= fewest and n_matching >= _SHARE_OF_LINES * len(lines)

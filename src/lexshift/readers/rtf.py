"""Rich Text Format, without hidden and deleted text, notes and page headers, as for Word's own format."""

import codecs
import re
from contextlib import suppress
from dataclasses import dataclass, replace

from lexshift.errors import InputError
from lexshift.readers import limits
from lexshift.readers.raised import LOWER, RAISE, without_note_marks
from lexshift.readers.sources import File, NotTextError

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|\\'(?P<byte>[0-9a-fA-F]{2})|\\(?P<sign>.)"
    rb"|(?P<brace>[{}])|(?P<text>[^\\{}]+)",
    re.DOTALL,
)
_NOT_TEXT = re.compile(
    r"\*|(font|color|file|rev)tbl|stylesheet|info|pict|objdata|(header|footer)[lrf]?|footnote|annotation"
    r"|fldinst|(list|pn)text|listtable|xe|tc|nonshppict|s[nv]"
)
_CHARACTERS = {
    **dict.fromkeys(("par", "\n", "\r", "sect", "page", "cell", "row", "nestcell"), "\n\n"),
    **dict.fromkeys(("tab", "~", "emspace", "enspace", "qmspace", "bullet"), " "),
    **{"line": "\n", "column": "\n", "_": "-", "emdash": "—", "endash": "–", "zwnj": "\u200c"},
    **{"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "zwj": "\u200d"},
}
_CODE_PAGE_OF_CHARSET = {
    **{77: "mac-roman", 128: "cp932", 129: "cp949", 134: "gbk", 136: "cp950", 161: "cp1253", 162: "cp1254"},
    **{
        163: "cp1258",
        177: "cp1255",
        178: "cp1256",
        186: "cp1257",
        204: "cp1251",
        222: "cp874",
        238: "cp1250",
    },
    0: "cp1252",
}
_CODE_PAGE_OF_WORD = {"mac": "mac-roman", "pc": "cp437", "pca": "cp850"}
_NO_CHARACTERS = bytes(range(32)).replace(b"\t", b"")


@dataclass(slots=True)
class _Group:
    """What holds between two braces. `stand_ins` is how many bytes follow each Unicode character."""

    is_text: bool = True
    is_hidden: bool = False
    is_deleted: bool = False
    is_raised: bool = False
    font: int | None = None
    stand_ins: int = 1


def rtf_text(file: File) -> list[str]:
    content = bytearray()
    for chunk in file.chunks():
        content += chunk
        if len(content) > limits.MAX_RTF_BYTES:
            raise InputError(f"{file} is larger than {limits.MAX_RTF_BYTES >> 20} MiB. Save it as .docx.")
    if not (start := re.match(rb"(?:\xef\xbb\xbf)?\s*(?=\{\\rtf)", content)):
        raise NotTextError(file, "is not in Rich Text Format", "If it is plain text, add --format text.")
    if (text := _Text().of(bytes(content), start.end())) is None:
        raise InputError(f"{file} is cut short or damaged. Copy or download it again.")
    # A character beyond 16 bits is written as two halves.
    return [without_note_marks(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))]


class _Text:
    """Follows the groups and control words, and gathers the text that they show."""

    def __init__(self) -> None:
        self._groups, self._parts, self._bytes = [_Group()], list[str](), bytearray()
        self._code_page, self._fonts, self._default_font = "cp1252", dict[int | None, str](), 0
        self._to_skip = 0

    def of(self, content: bytes, at: int) -> str | None:
        """The text, or None if a group never ends."""
        while token := _TOKEN.match(content, at):
            at, word = token.end(), token["word"] or token["sign"]
            if token["text"]:
                self._add_bytes(token["text"].translate(None, _NO_CHARACTERS))
            elif token["byte"] or word in (b"\\", b"{", b"}"):
                self._add_bytes(word or bytes.fromhex(token["byte"].decode()).translate(None, _NO_CHARACTERS))
            elif word == b"bin":
                at += max(int(token["number"] or 0), 0)
            else:
                self._flush()
                if word:
                    self._obey(word.decode("latin-1"), int(token["number"] or 1))
                elif token["brace"] == b"{":
                    if len(self._groups) > limits.MAX_RTF_DEPTH:
                        return None
                    self._groups.append(replace(self._groups[-1]))
                elif len(self._groups) > 1:
                    self._groups.pop()
        return "".join(self._parts) if len(self._groups) == 1 else None

    def _obey(self, word: str, number: int) -> None:
        group = self._groups[-1]
        match word:
            case "u":
                self._add(chr(number % 0x10000) if number % 0x10000 >= ord(" ") else " ")
                self._to_skip = group.stand_ins
            case "uc":
                group.stand_ins = max(number, 0)
            case "v":
                group.is_hidden = bool(number)
            case "deleted":
                group.is_deleted = bool(number)
            case "super" | "nosupersub" | "sub":
                group.is_raised = word == "super" and bool(number)
            case "plain":
                self._groups[-1] = _Group(group.is_text, stand_ins=group.stand_ins)
            case "f":
                group.font = number
            case "deff":
                self._default_font = number
            case "fcharset" if number in _CODE_PAGE_OF_CHARSET:
                self._fonts[group.font] = _CODE_PAGE_OF_CHARSET[number]
            case "ansicpg":
                with suppress(LookupError):
                    self._code_page = codecs.lookup(f"cp{number}").name
            case _ if word in _CODE_PAGE_OF_WORD:
                self._code_page = _CODE_PAGE_OF_WORD[word]
            case _ if word in _CHARACTERS:
                self._add(_CHARACTERS[word])
            case _ if _NOT_TEXT.fullmatch(word):
                group.is_text = False

    def _add_bytes(self, written: bytes) -> None:
        self._bytes += written[self._to_skip :]
        self._to_skip = max(self._to_skip - len(written), 0)

    def _flush(self) -> None:
        font, self._to_skip = self._groups[-1].font, 0
        if self._bytes:
            code_page = self._fonts.get(self._default_font if font is None else font, self._code_page)
            self._add(self._bytes.decode(code_page, "replace"))
            self._bytes.clear()

    def _add(self, text: str) -> None:
        group = self._groups[-1]
        if len(self._groups) > 1 and group.is_text and not (group.is_hidden or group.is_deleted):
            self._parts.append(RAISE + text + LOWER if group.is_raised and "\n" not in text else text)

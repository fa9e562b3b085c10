"""The names in a zip archive, which often does not say how they are encoded."""

import re
import struct
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from zipfile import ZipInfo

_SAYS_UTF8 = 0x800
_UNICODE_PATH = 0x7075  # Info-ZIP's extra field: a version, a checksum, and the name in UTF-8
_WESTERN = "cp850"
_CODE_PAGES = (_WESTERN, "cp852", "cp857", "cp866", "cp737", "cp862", "cp932", "gb18030", "cp949", "big5")
"""Windows packs names in its language's DOS code page."""
_NOT_WESTERN = re.compile(r"[^\x00-\x7fÀ-ÖØ-öø-ÿºª°§]|[^\x00-\x7f]{3}|[a-z][À-ÖØ-Þ]")


def member_names(members: Sequence[ZipInfo]) -> tuple[list[str], str]:
    """Each member's name as its maker saw it, and the code page, if one had to be guessed."""
    names = list(map(_name, members))
    undecoded, code_page = b"\n".join(name for name in names if isinstance(name, bytes)), _WESTERN
    if is_guess := bool(_NOT_WESTERN.search(undecoded.decode(_WESTERN))):
        import chardet

        guess = chardet.detect(
            undecoded, compat_names=False, include_encodings=_CODE_PAGES, no_match_encoding=_WESTERN
        )
        code_page = guess["encoding"] or _WESTERN
    texts = (name.decode(code_page, "replace") if isinstance(name, bytes) else name for name in names)
    return [unicodedata.normalize("NFC", text) for text in texts], code_page if is_guess else ""


def _name(member: ZipInfo) -> str | bytes:
    """A Mac writes UTF-8 without saying so. Any other name is left as bytes."""
    if member.flag_bits & _SAYS_UTF8:
        return member.filename
    written, extra = member.orig_filename.encode("cp437"), member.extra
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        if kind == _UNICODE_PATH and size > 5:
            written = extra[9 : 4 + size]
        extra = extra[4 + size :]
    with suppress(UnicodeDecodeError):
        return written.decode()
    return written

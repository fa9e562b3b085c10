"""The passages within a TEI work, which have columns of their own: who speaks, and whether in verse."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain

from lexshift.readers.document import Batch
from lexshift.readers.markup import Element
from lexshift.readers.tei_header import text_of
from lexshift.readers.tei_text import Content, Item, Turn, contents, name_of

Cells = Mapping[str, Sequence[str]]
"""A passage's values by column. Several may speak at once, and each has a name, a label and an identifier."""

_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_UNMARKED: Cells = {"speaker": (), "sex": (), "form": ("prose",)}


class Passages:
    """A work's text, in batches. It stays one document, whichever of its passages are kept."""

    def __init__(
        self,
        items: Iterator[Item],
        headers: Sequence[Element],
        batched: Callable[[Iterable[Content]], Iterator[Batch]],
    ) -> None:
        self._items, self._headers, self._batched = items, headers, batched
        self._contents: Iterable[Content] = contents(items)

    def __iter__(self) -> Iterator[Batch]:
        yield from self._batched(self._contents)

    def keep(self, is_wanted: Callable[[Cells], bool]) -> bool:
        """Before any batch is read: ask `is_wanted` of each passage. Return whether any text is left."""
        kept = contents(self._wanted(is_wanted))
        first = next(kept, None)
        self._contents = chain([first], kept) if first else ()
        return bool(first)

    def _wanted(self, is_wanted: Callable[[Cells], bool]) -> Iterator[Item]:
        people = {
            person.get(_XML_ID) or person.get("id", ""): _described(person)
            for header in reversed(self._headers)
            for person in header.iter("person", "personGrp")
        }
        around: list[Cells] = [_UNMARKED]
        is_kept: bool | None = None  # It is decided at a passage's first text, so empty ones do not count.
        for item in self._items:
            if isinstance(item, Turn):
                opened = item.element
                around = (
                    around[:-1] if opened is None else [*around, {**around[-1], **_cells(opened, people)}]
                )
                is_kept = None
            elif not item or (isinstance(item, str) and _is_blank(item)):
                yield item
            else:
                is_kept = is_wanted(around[-1]) if is_kept is None else is_kept
                yield item if is_kept else None


def _is_blank(text: str) -> bool:
    return all(character <= " " for character in text)  # The marks of a line's end are control characters.


def _described(person: Element) -> tuple[str, str]:
    """The name and the sex of someone in a header."""
    name = next(person.iter("persName", "name"), None)
    stated = next(person.iter("sex", "gender"), None)
    sex = person.get("sex") or person.get("gender") or ""
    return text_of(name), sex if sex or stated is None else stated.get("value") or text_of(stated)


def _cells(element: Element, people: Mapping[str, tuple[str, str]]) -> Cells:
    if (name := name_of(element)) not in ("sp", "u"):
        return {"form": ["heading" if name == "head" else "verse"]}
    ids = [one.rpartition("#")[2] for one in element.get("who", "").split()]
    known = [people[one] for one in ids if one in people]
    label = text_of(next((child for child in element if name_of(child) == "speaker"), None)).strip(".,: ")
    names = [name for name, _ in known]
    return {"speaker": [*filter(None, [*names, *ids, label])], "sex": [sex for _, sex in known if sex]}

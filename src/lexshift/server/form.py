"""What the workbench's form holds, and the `lexshift detect` that it stands for."""

import os
import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from lexshift.errors import InputError, as_typed, unknown
from lexshift.server.guards import inside
from lexshift.views.fields import FIELDS, in_form

RESULTS = "results"

_UNFIT = re.compile(
    r'[<>:"/\\|?*\x00-\x1f]|^\.|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))', re.IGNORECASE
)
_LONGEST_NAME = 150  # bytes, which leaves room for the suffixes of drafts and labels
_NOT_OF_READING = ("targets", "encoder", "min_count")


class Study(BaseModel):
    """Beside `name` and `sources`, it may have any of the `FIELDS`."""

    model_config = ConfigDict(extra="allow", str_strip_whitespace=True)
    __pydantic_extra__: dict[str, str | list[str]]

    name: str = ""
    sources: Annotated[list[str], Field(min_length=1)]

    @property
    def title(self) -> str:
        return self.name or "study"

    @property
    def flags(self) -> dict[str, Any]:
        """The fields that were filled in."""
        for name in self.__pydantic_extra__.keys() - FIELDS.keys():
            raise unknown("field", name, FIELDS)
        return {name: value for name, value in self.__pydantic_extra__.items() if value and value != "auto"}

    def paths(self, folder: Path) -> list[Path]:
        return [inside(folder, name) for name in self.sources]

    def reading(self, folder: Path) -> dict[str, Any]:
        flags = {name: value for name, value in self.flags.items() if name not in _NOT_OF_READING}
        return flags | (
            {"metadata": str(inside(folder, str(flags["metadata"])))} if "metadata" in flags else {}
        )

    def arguments(self, folder: Path) -> list[str]:
        """Those of `lexshift`, in `folder`. No value can pass for a flag."""
        self.reading(folder)  # which refuses a sheet outside the folder
        result = f"{RESULTS}/{as_file_name(self.title)}"
        flags = self.flags | {"title": self.title, "save": result}
        flags |= {"targets": f"{result}.words.txt"} if "targets" in flags else {}
        words = [
            "detect",
            *(f"./{Path(os.path.relpath(own, folder)).as_posix()}" for own in self.paths(folder)),
        ]
        for name, values in flags.items():
            flag, is_switch = (
                f"--{name.replace('_', '-')}",
                name in FIELDS and FIELDS[name].choices == ("true",),
            )
            values = [values] if isinstance(values, str) else values
            words += [flag] if is_switch else [f"{flag}={value}" for value in values]
        return words

    def command(self, folder: Path) -> str:
        return as_typed("lexshift", *self.arguments(folder))


def as_file_name(name: str) -> str:
    """Any name, as one that every system takes for a file."""
    if not name.strip():
        raise InputError("The name is empty. Type one.")
    return _UNFIT.sub("_", name.strip().encode(errors="replace")[:_LONGEST_NAME].decode(errors="ignore"))


def said(message: object, folder: Path) -> dict[str, Any]:
    """A message for the page: its `text`, with paths that start in the folder, and its `remedies`."""
    text, remedies = in_form(str(message).replace(f"{folder}{os.sep}", ""))
    return {"text": text, "remedies": [remedy._asdict() for remedy in remedies]}

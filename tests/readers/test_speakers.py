"""A transcript gives what was said, and other texts keep their words."""

import re

import pytest
from readers.test_exports import documents

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")

ASKED, TOLD = "Where did you work?", "At the mill."
SAID = " ".join([ASKED, TOLD] * 3)


def text_of(path, **options):
    ((_, text),) = documents(path, **options)
    return text


@pytest.mark.parametrize(
    "turns",
    [
        f"INTERVIEWER: {ASKED}\n\nMARY BROWN: At [laughs] the [inaudible 00:12:31] mill.\n\n",
        f"Speaker 1  0:03\n{ASKED}\n\nSpeaker 2  1:00:09\n{TOLD}\n\n",
        f"Q: {ASKED}\nA: {TOLD}\n",
        f"[00:01:15] Tom Lee: {ASKED}\n[00:01:19] Anna van Dijk: {TOLD}\n",
        f"Tom (00:03):\n{ASKED}\n\nÉlise (00:09):\n{TOLD}\n\n",
        "Tom: Where\ndid\nyou\nwork?\n\nMary: At\nthe\nmill.\n\n",
    ],
)
def test_speakers_are_left_out_with_a_note(turns, write, capsys):
    path = write("talk.txt", turns * 3)
    assert text_of(path) == SAID
    assert "speakers' labels" in capsys.readouterr().err
    assert ":" in text_of(path, format="text")


def test_a_turn_that_was_pasted_in_with_other_accents_and_spaces_is_like_the_others(write):
    turn = f"Tom: {ASKED}\nÉlise Roy: [inaudible 00:12:31] {TOLD}\n"
    pasted = turn.replace("É", "E\u0301").replace(" Roy", "\xa0Roy").replace(" 00", "\xa000")
    assert text_of(write("talk.txt", turn * 2 + pasted)) == SAID


def test_a_transcript_in_rtf(write):
    assert text_of(write("talk.rtf", r"{\rtf1 " + rf"TOM: {ASKED}\par MARY: {TOLD}\par " * 3 + "}")) == SAID


def test_what_was_said_in_a_transcript_stays(write):
    last = "Remember: it was [my father's] mill (unclear to me why)."
    assert text_of(write("talk.txt", f"Tom: {ASKED}\nMary: {TOLD}\n" * 3 + last)) == f"{SAID} {last}"


@pytest.mark.parametrize(
    "text",
    [
        "".join(f"{word}: a thing by the river.\n" for word in ("Mill", "Boat", "Ferry", "Quay", "Weir")),
        "Resolved: that the mill be sold.\n" * 6,
        "He said: go.\nShe said: no.\n" * 3,
        "John 3:16\nThe mill stood.\nLuke 2:14\nThe boat left.\n" * 3,
        ("The mill stood [laughs].\n\n" * 4 + "Tom: Go.\n\nMary: No.\n\n") * 3,
    ],
)
def test_other_texts_keep_their_words(text, write):
    assert re.findall(r"\w+", text_of(write("a.txt", text))) == re.findall(r"\w+", text)


def test_names_leave_captions_only_if_most_cues_have_one(write):
    def captions(*cues):
        timed = (f"00:00:0{n}.000 --> 00:00:0{n + 1}.000\n{cue}\n\n" for n, cue in enumerate(cues))
        return text_of(write("talk.vtt", "WEBVTT\n\n" + "".join(timed)))

    assert captions(f"Tom Lee: {ASKED}", "Mary Brown: At the", "Mary Brown: mill.") == f"{ASKED} {TOLD}"
    assert captions("Listen: go.", ASKED, TOLD) == f"Listen: go. {ASKED} {TOLD}"

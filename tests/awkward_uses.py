"""Uses whose spans are easily lost on the way to an encoder: the text before the word, it, and the rest."""

from lexshift.encoders.passages import passage

AWKWARD = {
    "first word": ("", "Banks", " lend money."),
    "last word": ("We sat on the ", "bank", ""),
    "alone": ("", "bank", ""),
    "several pieces": ("Such ", "photosynthesizers", " thrive."),
    "two words": ("They will ", "give up", " at last."),
    "decomposed accents": ("Rene\u0301e's cre\u0300me at the ", "cafe\u0301", " was e\u0301lite."),
    "emoji before": ("👩‍👩‍👧 🏦 the ", "bank", " closed."),
    "the word twice": ("A bank is no ", "bank", " of snow."),
    "in brackets": ('He wrote\n\t("', "bank", '").'),
    "long s": ("The ﬁrſt ", "ſeſſion", " of “Congreſs” met."),
    "cyrillic": ("Мы сидели на ", "берегу", " реки."),
    "no spaces": ("他辞职", "下海", "经商了。"),
    "very long": ("far and wide " * 2000 + "by the ", "bank", " of the river" + ", on and on" * 2000),
}
PASSAGES = {
    name: passage(left + word + right, len(left), len(left) + len(word))
    for name, (left, word, right) in AWKWARD.items()
}

"""Names as a paper prints them: TWEC for twec, and μ−σ for mu-sigma."""

import re

from lexshift.engine.registry import built_in

GAUSSIAN = re.compile(r"(?<!\w)μ(?:[−+](?:k|[\d.e+-]*)σ)?(?!\w)")
"""What `proper` makes of a Gaussian threshold."""

_PROPER = {
    **{name: name.upper() for name in ("tri", "dwe", "twec", "op", "tr", "gmm", "sotu")},
    **{f"semeval-{name}": f"SemEval {name.title()}" for name in ("english", "german", "latin", "swedish")},
    "tr-all": "TR-all",
    "diacr-ita": "DIACR-Ita",
    "sotu-planted": "SOTU (planted)",
    "mu - k sigma": "μ−kσ",
}
_PAPER = "Cassotti et al. (2020)"
# Not inside a longer name, such as my_lab.tr:Drift, or in a parameter's value.
_NAME = re.compile(r"(?<![\w.:=@-])(mu - k sigma|mu[-+][\d.e+-]*sigma|[a-z][a-z-]*)(?![\w=-]|\.\w|:[A-Z])")


def proper(text: str) -> str:
    """The text with our models, thresholds and datasets under their printed names. All else stays."""

    def printed(found: re.Match[str]) -> str:
        if gaussian := re.fullmatch(r"mu(?:([-+])(.*)sigma)?", name := found[0]):
            sign, factor = gaussian.groups()
            return f"μ{sign.replace('-', '−')}{factor}σ" if sign else "μ"
        is_label = (
            found.start() == 0 and name in built_in() and re.fullmatch(r"( \S+=\S+)*", text[found.end() :])
        )
        return _PROPER.get(name, name.capitalize() if is_label else name)

    return re.sub(r"\b[Tt]he paper\b", _PAPER, _NAME.sub(printed, text))

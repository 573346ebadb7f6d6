"""Keep users' text inert in Markdown, and in LaTeX that needs no package."""

import re
import unicodedata

_LATEX_SIGNS = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    **{sign: f"\\ensuremath{{{sign}}}" for sign in "<>"},
    # At the start of a row, these two would be read as part of the row above.
    **{sign: f"{{}}{sign}" for sign in "[*"},
    "\\": r"\textbackslash{}",
    "|": r"\textbar{}",
    "^": r"\^{}",
    "~": r"\~{}",
    "±": r"$\pm$",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "∞": r"$\infty$",
    "−": "$-$",
}
_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
_LATEX_SIGNS |= {
    letter: f"$\\{name}$"
    for letter, name in zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ", _GREEK.split(), strict=True)
}
# What LaTeX reads from UTF-8 and its default fonts can set.
_SET_AS_IS = re.compile("[ -~À-ÏÑ-Ýß-ïñ-ýÿĀ-ăĆ-ďĒ-ėĚ-ğİıŁ-ńŇňŐ-œŘ-ťŮ-űŹ-ž–—…°]")


def for_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&$~!]", r"\\\g<0>", text)


def for_latex(text: str) -> str:
    """A character that plain LaTeX cannot set is written as its code point, so that it compiles."""
    return "".join(
        _LATEX_SIGNS.get(each, each if _SET_AS_IS.match(each) else f"(U+{ord(each):04X})")
        for each in unicodedata.normalize("NFC", text)
    )

"""Turns Unicode, LaTeX and NumPy spellings into one plain notation, and splits a chain of equalities."""

import re
import unicodedata

from graders.errors import Unreadable

MAX_LENGTH = 2000
MAX_SIDES = 8

#: Ends a name without being a space: spaces matter in 1/2 x.
BREAK = "\u200b"

_SMALL_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi o pi rho sigma sigma tau upsilon phi "
    "chi psi omega"
)
_LETTERS = {chr(ord("α") + index): name for index, name in enumerate(_SMALL_GREEK.split()) if name != "o"}
_LETTERS |= {letter.upper(): _LETTERS[letter].title() for letter in "γδθλξφψω"}
GREEK = frozenset(_LETTERS.values())

_CHARACTERS = str.maketrans(
    {letter: f"\\{name}{BREAK}" for letter, name in _LETTERS.items()}
    | dict.fromkeys("−–—‐‑‒―", "-")
    | dict.fromkeys("×∗✕", "*")
    | dict.fromkeys("⋅∙•", "·")
    | dict.fromkeys("÷⁄∕", "/")
    | dict.fromkeys("′’‘ʹ", "'")
    | dict.fromkeys("≈≃≅≔←⟵⇐", "=")
    | dict.fromkeys("‖∥", "||")
    | dict.fromkeys("\u00ad\u2061\u2062\ufeff\u20d7", "")
    | {"∣": "|", "ˆ": "^", "⊤": "T", "≤": "<=", "≥": ">=", "⟨": "\\dot(", "⟩": ")"}
    | {"√": f"\\sqrt{BREAK}", "∛": f"\\cbrt{BREAK}", "\u0302": f"_hat{BREAK}", "\u0304": f"_bar{BREAK}"}
)
_SUPERSCRIPTS = re.compile("[⁰¹²³⁴-⁹⁺⁻⁽⁾ⁱⁿᵃᵇᶜᵈᵉᶠᵍʰʲᵏˡᵐᵒᵖʳˢᵗᵘᵛʷˣʸᶻ]+|ᵀ")
_SUBSCRIPTS = re.compile("[₀-₉₊₋ₐ-ₜᵢⱼ]+")
_VULGAR = re.compile("(?:(?<![\\w.,^])([0-9]{1,9}) ?)?([¼-¾⅐-⅞])")

_COMMANDS = {
    **dict.fromkeys(("left", "right", "big", "Big", "bigg", "Bigg", "bigl", "bigr", "Bigl", "Bigr"), ""),
    **dict.fromkeys(("biggl", "biggr", "displaystyle", "textstyle", "(", ")", "[", "]", "!"), ""),
    **dict.fromkeys((",", ";", ":", " ", "quad", "qquad"), " "),
    **dict.fromkeys(("vert", "lvert", "rvert", "mid"), "|"),
    **dict.fromkeys(("|", "Vert", "lVert", "rVert"), "||"),
    **dict.fromkeys(("approx", "simeq", "leftarrow", "gets", "coloneqq", "equiv"), "="),
    **dict.fromkeys(("top", "intercal"), f"T{BREAK}"),
    **dict.fromkeys(("dfrac", "tfrac", "cfrac"), f"{BREAK}frac"),
    **{f"var{name}": f"{BREAK}{name}" for name in ("epsilon", "phi", "theta")},
    **{"le": "<=", "leq": "<=", "ge": ">=", "geq": ">=", "lt": "<", "gt": ">", "{": "(", "}": ")", "%": "%"},
    **{"cdot": "·", "times": "*", "ast": "*", "div": "/", "prime": "'", "partial": "∂", "nabla": "∇", "sim": "~"},
    **{"langle": f"{BREAK}dot(", "rangle": ")", "ell": f"{BREAK}l", "\\": ";"},
}
_FONT = r"\\(?:math(?:bf|rm|it|sf|cal|bb)|boldsymbol|bm|vec|text(?:bf|rm|it)?|operatorname)(?![A-Za-z])\s*"
_LATEX = [
    (_FONT + r"(?:\{([^{}]*)\})?", rf"{BREAK}\1{BREAK}"),
    (r"\\(?:wide)?(hat|bar|tilde)(?![A-Za-z])\s*(?:\{([^{}]*)\}|(\\[A-Za-z]+|\w))", rf"{BREAK}\2\3_\1{BREAK}"),
    (r"\\([dt]?frac)\s*([0-9])\s*([0-9])", r"\\\1{\2}{\3}"),
    (r"\\sqrt\s*\[([^][]*)\]", r"\\root_{\1}"),
    (r"\\begin\{cases\}", "("),
    (r"(?:\\\\\s*)?\\end\{cases\}", ")"),
    (r"\^\{?\\prime\}?", "'"),
]
_COMMAND = re.compile(r"\\([A-Za-z]+|.)", re.DOTALL)
_IDLE_BREAK = re.compile(rf"(?<![A-Za-z0-9{BREAK}]){BREAK}+|{BREAK}+(?![A-Za-z0-9{BREAK}])")
_LIBRARY = re.compile(r"(?<![A-Za-z])(?:np|numpy|math|torch)\.(?:linalg\.)?(?=[a-z])")
_MARKS = re.compile(r"[(\[{]|[)\]}]|[<>!]=|:=|==?|<--?|\b(?:if|for|when)\b|&")
_SEVERAL = re.compile(r"[(\[{]|[)\]}]|;|(?<![0-9]),|,(?![0-9])|\n|\b(?:or|and|not|where|with|if|so)\b", re.IGNORECASE)


def plain(text: str) -> str:
    """The text with signs and names spelt one way. Whatever is not known stays, for the reader to refuse."""
    if len(text) > MAX_LENGTH:
        raise Unreadable(f"The answer is longer than {MAX_LENGTH} characters.")
    if not text.isascii():
        text = _VULGAR.sub(_vulgar_fraction, text)
        text = _SUBSCRIPTS.sub(lambda found: f"_{{{found[0]}}}", text)
        text = _SUPERSCRIPTS.sub(lambda found: f"^{{{found[0]}}}", text)
        text = unicodedata.normalize("NFKD", text).translate(_CHARACTERS)
    if "\\" in text:
        for pattern, replacement in _LATEX:
            text = re.sub(pattern, replacement, text)
        text = _COMMAND.sub(lambda found: _COMMANDS.get(found[1], BREAK + found[1]), text)
    if BREAK in text:
        text = _IDLE_BREAK.sub("", text)
    if "." in text:
        text = _LIBRARY.sub("", text).replace(".dot(", "@(")
    text = text.replace("**", "^").replace("{,}", ",").replace("$", "").strip().strip("`")
    return text if text.endswith("..") else text.rstrip(".;, ")


def greek_in(text: str) -> set[str]:
    """The names of the letters that were typed as Greek ones, in Unicode or LaTeX."""
    if text.isascii() and "\\" not in text:
        return set()
    return set(_COMMAND.findall(unicodedata.normalize("NFKD", text).translate(_CHARACTERS))) & GREEK


def _vulgar_fraction(found: re.Match[str]) -> str:
    return f"({found[1]}+{found[2]})" if found[1] else f"({found[2]})"


def sides(text: str) -> list[str]:
    """What stands between the equals signs and assignment arrows of plain text."""
    if "=" not in text and "<-" not in text:
        return [text]
    found, start, depth = [], 0, 0
    for mark in _MARKS.finditer(text):
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if depth == 0 and (mark[0].isalpha() or mark[0] == "&"):
            break  # In a condition, x<-1 is no arrow.
        if depth == 0 and mark[0] in ("=", "==", ":=", "<-", "<--"):
            found.append(text[start : mark.start()].strip())
            start = mark.end()
    if len(found) >= MAX_SIDES:
        raise Unreadable(f"The answer is a chain of more than {MAX_SIDES} steps.")
    if any(map(_has_several_statements, found)):
        raise Unreadable("The answer holds more than one statement.")
    return [*filter(None, found), text[start:].strip()]


def _has_several_statements(side: str) -> bool:
    depth = 0
    for mark in _SEVERAL.findall(side):
        if mark in "([{)]}":
            depth += 1 if mark in "([{" else -1
        elif depth == 0:
            return True
    return False

"""TeX as MathML Core, which is all that browsers draw.

latex2mathml does the parsing. Its own output is not used, since it leaves text unescaped and relies on attributes
that MathML Core ignores.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from html import escape
from xml.etree.ElementTree import Element

NUMBER = re.compile(r"(-?)(\d+(?:\.\d+)?)")
_ENTITY = re.compile(r"&#x([0-9A-Fa-f]{1,5});")
# What the library gets wrong, in forms that it gets right.
_REWRITTEN = [
    (re.compile(pattern), replacement)
    for pattern, replacement in {
        r"\\not\s*\\perp\s*(?:\\!\s*)+\\perp": " ⫮ ",
        r"\\perp\s*(?:\\!\s*)+\\perp": " ⫫ ",
        r"\\(begin|end)\{(?:aligned|split|align)\}": r"\\\1{align*}",
        r"\\(begin|end)\{gathered\}": r"\\\1{matrix}",
        r"\\begin\{([pbv]matrix)\}": r"{\\begin{\1}",
        r"\\end\{([pbv]matrix)\}": r"\\end{\1}}",
        r"\\[lr]Vert": r"\\|",
        r"\\[lr]vert": "|",
        r"\\sim(?![a-z])": " ∼ ",
        r"\{,\}": r"\\text{,}",
        r"\\operatorname\*": r"\\operatorname",
        r"\\mathrm\{([A-Za-z])\}": r"\\text{\1}",
    }.items()
]
_KEPT = {"accent", "accentunder", "displaystyle", "form", "linethickness", "lspace", "maxsize", "minsize", "rspace"}
_KEPT |= {"scriptlevel", "stretchy", "width", "columnalign", "movablelimits"}
_RELATIONS = set("=≈≤≥<>⇒⟹⇔∝→←")
_BEFORE_A_SIGN = _RELATIONS | set("([{⟨,;:+−·⋅×≠∈")
_TIGHT = set("|‖/⊤∇∂′.!")
_ACCENTS = set("^¯~˜˙→―")
_SIGNS = set("−+±")
_SCRIPTS = {"msub", "msup", "msubsup", "munder", "mover", "munderover"}
_LIMITS = {"msub": "munder", "msubsup": "munderover"}
_ROWS = {"mrow", "mtd", "mstyle", "msqrt"}
_ALPHABETS = {"bold": "BOLD", "bold-italic": "BOLD ITALIC", "script": "SCRIPT", "double-struck": "DOUBLE-STRUCK"}
_ALPHABETS |= {"fraktur": "FRAKTUR", "sans-serif": "SANS-SERIF", "monospace": "MONOSPACE"}
# Few fonts have these signs, so they are built from one that all have.
_BUILT = {
    "⫫": '<mrow class="independent"><mi>⟂</mi><mi>⟂</mi></mrow>',
    "⫮": '<mrow class="independent negated"><mi>⟂</mi><mi>⟂</mi></mrow>',
}
_THIN_SPACE = '<mspace width="0.17em"></mspace>'
_BREAKABLE_FROM = 40


@lru_cache(maxsize=1 << 14)
def mathml(tex: str, display: bool = False) -> str:
    """A long formula comes in pieces, so that a line can break at a gap or a relation. Faulty TeX shows as is."""
    start = '<math displaystyle="true">' if display else "<math>"
    if number := NUMBER.fullmatch(tex):
        return f"{start}<mn>{'−' * len(number[1])}{number[2]}</mn></math>"
    from latex2mathml.converter import convert_to_element

    source = tex
    for pattern, replacement in _REWRITTEN:
        source = pattern.sub(replacement, source)
    try:
        row = list(convert_to_element(source)[0])
    except Exception:  # The library's errors share no base class.
        return f"<code>{escape(tex)}</code>"
    if len(tex) < _BREAKABLE_FROM:
        return f"{start}{_row(row)}</math>"
    statements = (
        "".join(
            f'<span class="formula">{start}{_row(piece)}</math></span>' for piece in _split(statement, _is_relation)
        )
        for statement in _split(row, _is_gap)
    )
    return "".join(f'<span class="formula">{statement}</span>' for statement in statements)


def _split(row: list[Element], starts_piece: Callable[[Element], bool]) -> list[list[Element]]:
    pieces: list[list[Element]] = [[]]
    for element in row:
        if pieces[-1] and starts_piece(element):
            pieces.append([])
        pieces[-1].append(element)
    return pieces


def _is_relation(element: Element) -> bool:
    return element.tag == "mo" and _text(element) in _RELATIONS


def _is_gap(element: Element) -> bool:
    return element.tag == "mspace" and element.get("width") in ("1em", "2em")


@lru_cache(maxsize=1 << 12)
def _decoded(text: str) -> str:
    return _ENTITY.sub(lambda match: chr(int(match[1], 16)), text)


def _text(element: Element) -> str:
    return _decoded(element.text or "")


def _is_function(element: Element) -> bool:
    if element.tag in _SCRIPTS and len(element):
        return _is_function(element[0])
    return element.tag in ("mi", "mo") and len(name := _text(element).lstrip("\\")) > 1 and name[0].isalpha()


def _row(row: list[Element]) -> str:
    """Spaces a row as TeX does: none after a sign, and a little around the name of a function."""
    written: list[str] = []
    before: Element | None = None
    for index, element in enumerate(row):
        text = _text(element)
        after_operator = before is None or (before.tag == "mo" and _text(before) in _BEFORE_A_SIGN)
        if text in _SIGNS and element.tag == "mo" and after_operator:
            written.append(f'<mo lspace="0" rspace="0">{text}</mo>')
        elif _is_function(element):
            applies_to_bracket = index + 1 == len(row) or _text(row[index + 1]) in ("(", "[")
            space_before = not after_operator and not written[-1].endswith(_THIN_SPACE)
            written.append(_THIN_SPACE * space_before + _element(element) + _THIN_SPACE * (not applies_to_bracket))
        else:
            written.append(_element(element))
        if element.tag != "mspace" and text != "\u00a0":
            before = element
    return "".join(written)


def _element(element: Element) -> str:
    tag = element.tag
    if tag in ("mi", "mn", "mo", "mtext") and not len(element):
        return _token(tag, _text(element), tuple(element.attrib.items()))
    if tag == "mrow" and [_text(child) or child.tag for child in element] == ["[", "mtable", "]"]:
        # Borders make the brackets, since phones often have no font that can stretch them.
        return f'<mrow class="bracketed">{_element(element[1])}</mrow>'
    if tag in ("msup", "msubsup") and len(element) > 1 and _text(element[-1]) in ("′", "″"):
        # The sign is raised already, so as a superscript it would be tiny and too high.
        primed = f"<mrow>{_element(element[0])}<mtext>{_text(element[-1])}</mtext></mrow>"
        return primed if tag == "msup" else f"<msub>{primed}{_element(element[1])}</msub>"
    attributes = _attributes(element.attrib)
    if tag == "mspace" and not element.get("width", "0")[0].isdigit():
        attributes = ' class="back"' if "negative" in element.get("width", "") else ""
    elif tag == "mtable" and "columnspacing" in element.attrib and element.get("displaystyle") == "true":
        attributes += ' class="aligned"'
    elif tag in _LIMITS and len(element) and _text(element[0]) in ("∑", "∏"):
        tag = _LIMITS[tag]
    elif tag == "menclose":
        tag, attributes = "mrow", ' class="boxed"'
    elif tag == "mover" and len(element) == 2 and _text(element[1]) in _ACCENTS:
        attributes = ' accent="true"'
    inner = _row(list(element)) if tag in _ROWS else "".join(map(_element, element))
    return f"<{tag}{attributes}>{inner}</{tag}>"


def _attributes(attributes: dict[str, str]) -> str:
    return "".join(f' {name}="{escape(value)}"' for name, value in attributes.items() if name in _KEPT)


@lru_cache(maxsize=1 << 12)
def _token(tag: str, text: str, given: tuple[tuple[str, str], ...]) -> str:
    attributes = dict(given)
    variant, written = attributes.get("mathvariant", ""), _attributes(attributes)
    if text in _BUILT:
        return _BUILT[text]
    if tag == "mtext":
        text = re.sub(r"\\([&%$#_{}])", r"\1", text)
        written = f' class="{variant}"' if variant in ("bold", "italic", "monospace") else ""
    elif len(name := text.lstrip("\\")) > 1 and name[0].isalpha():
        tag, text, written = "mi", name, ""
    elif variant in _ALPHABETS:
        text = "".join(_in_alphabet(letter, _ALPHABETS[variant]) for letter in text)
    elif tag == "mi" and text in ("⟂", "∼", "⊙", "⊗", "∘", "±"):
        tag = "mo"
    elif tag == "mi" and (variant == "normal" or "Α" <= text <= "Ω"):
        written = ' mathvariant="normal"'
    elif tag == "mo" and text in _TIGHT:
        written += ' lspace="0" rspace="0"'
    return f"<{tag}{written}>{escape(text)}</{tag}>"


def _in_alphabet(letter: str, alphabet: str) -> str:
    name = re.sub(r"^(LATIN|GREEK) | LETTER", "", unicodedata.name(letter, ""))
    # A few letters, such as ℝ, were in Unicode before the rest of their alphabet.
    for candidate in (
        f"MATHEMATICAL {alphabet} {name}",
        f"{alphabet} {name}",
        f"MATHEMATICAL {alphabet.split()[0]} {name}",
    ):
        try:
            return unicodedata.lookup(candidate)
        except KeyError:
            continue
    return letter

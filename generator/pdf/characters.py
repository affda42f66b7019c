"""Plain text and maths as TeX source. Every character prints as itself, or `Unprintable` says which cannot."""

import re
import textwrap
import unicodedata
from functools import lru_cache

from generator.markup import Style
from graders.errors import Refusal

# The upper half of the T1 encoding. A space holds the place of a glyph that PDF readers would misname.
_T1 = (
    "ĂĄĆČĎĚĘĞĹĽŁŃŇŊŐŔŘŚŠŞŤŢŰŮŸŹŽŻĲİđ§ăąćčďěęğĺľłńňŋőŕřśšşťţűůÿźžżĳ¡¿£"
    "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖŒØÙÚÛÜÝÞ àáâãäåæçèéêëìíîïðñòóôõöœøùúûüýþß"
)
_SLOTS = {
    **{letter: slot for slot, letter in enumerate(_T1, 128) if letter != " "},
    **{letter: slot for slot, letter in enumerate("‚‹›“”„«»–—", 13)},
    **{letter: ord(letter) for letter in '\\{}$&#^_%~"'},
    **{"ı": 25, "‘": 96, "’": 39},
}
_COMPANION = {
    **{sign: ord(sign) for sign in "'°©®¥·±¼½¾ªº"},
    **{"`": 0, "†": 132, "‰": 135, "•": 136, "€": 191, "×": 214, "÷": 246},
}
_GREEK = """α alpha β beta γ gamma δ delta ε varepsilon ϵ epsilon ζ zeta η eta θ theta ι iota κ kappa λ lambda μ mu µ mu
    ν nu ξ xi π pi ρ rho σ sigma τ tau υ upsilon φ varphi ϕ phi χ chi ψ psi ω omega Γ Gamma Δ Delta Θ Theta Λ Lambda
    Ξ Xi Π Pi Σ Sigma Φ Phi Ψ Psi Ω Omega"""
_SIGNS = """← leftarrow → rightarrow ↔ leftrightarrow ↑ uparrow ↓ downarrow ⇐ Leftarrow ⇒ Rightarrow ⇔ Leftrightarrow
    ↦ mapsto ≤ le ≥ ge ≠ ne ≈ approx ≡ equiv ∼ sim ∝ propto ≪ ll ≫ gg × times ÷ div ± pm ∓ mp · cdot ⋅ cdot ∘ circ
    ∞ infty ∂ partial ∇ nabla ∑ sum ∏ prod ∫ int √ surd ∈ in ∉ notin ⊂ subset ⊆ subseteq ∪ cup ∩ cap ∅ emptyset
    ∀ forall ∃ exists ¬ neg ∧ wedge ∨ vee ⊤ top ⊥ perp ⊙ odot ⊗ otimes ⊕ oplus ‖ Vert ⟨ langle ⟩ rangle ℓ ell
    ℝ mathbb{R} ℕ mathbb{N} ℤ mathbb{Z} ✓ checkmark … ldots"""
_NAMES = f"{_GREEK} {_SIGNS}".split()
_SYMBOLS = {
    **{symbol: f"\\{name} " for symbol, name in zip(_NAMES[::2], _NAMES[1::2], strict=True)},
    **{symbol: f"{{}}^{{{plain}}}" for symbol, plain in zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿ", "0123456789-+n", strict=True)},
    **{symbol: f"{{}}_{{{plain}}}" for symbol, plain in zip("₀₁₂₃₄₅₆₇₈₉ᵢ", "0123456789i", strict=True)},
    **{"−": "-", "′": "{}'"},
}
_ESCAPES = str.maketrans(
    {
        **{letter: f"\\char{slot} " for letter, slot in _SLOTS.items()},
        **{symbol: f"${{{maths}}}$" for symbol, maths in _SYMBOLS.items()},
        **{letter: f"\\Companion{{{slot}}}" for letter, slot in _COMPANION.items()},
        **{"\N{NO-BREAK SPACE}": "~", "\N{SOFT HYPHEN}": r"\-", "\N{NON-BREAKING HYPHEN}": r"\hbox{-}"},
    }
)
_BEYOND_TEX = re.compile(f"[^\0-~{re.escape(''.join(map(chr, _ESCAPES)))}]|[Α-ω]{{3}}")
_SPACES = re.compile(r"(?:[^\S\xa0]|[\0-\x1f\x7f-\x9f])+")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufe0e\ufe0f\ufeff]")
# Pairs that the fonts would join into another character, such as -- into a dash.
_LIGATURE = re.compile(r"(?<=[-<>,‘’!?–])(?=[-<>,‘’])")
_JOINT = "\0"
_ESCAPES[ord(_JOINT)] = r"\kern0pt "
# Chinese and Japanese break between any two characters. Words that run from right to left stay together.
_IDEOGRAPH, _LEFTWARD = "\u2e80-\u9fff\uff00-\uffef", r"\S*[\u0590-\u08ff]\S*"
_PIECES = re.compile(rf"{_LEFTWARD}(?: {_LEFTWARD})*|[{_IDEOGRAPH}]|[^ {_IDEOGRAPH}]+| ")
_LONGEST_WORD = 50
WORD = re.compile(r"\\Word\{(\w+):(\w+)\}")


class Unprintable(Refusal):
    """Text that no installed font covers, or maths that would derail TeX."""


@lru_cache(maxsize=1 << 13)
def plain(text: str, style: Style = "plain") -> str:
    """`style` is the one in force, which words beyond TeX's fonts must match."""
    text = _SPACES.sub(" ", unicodedata.normalize("NFC", _INVISIBLE.sub("", text)))
    pieces = _PIECES.findall(text) if _BEYOND_TEX.search(text) else [text]
    source = "".join(
        _word(piece, style) if _BEYOND_TEX.search(piece) else _LIGATURE.sub(_JOINT, piece).translate(_ESCAPES)
        for piece in pieces
    )
    # TeX would take a space after the one that ends a command for part of it.
    return source.replace("  ", r" \ ")


def _word(word: str, style: Style) -> str:
    from generator.pdf.fonts import covering

    if len(word) > _LONGEST_WORD:
        return r"\hfil\break ".join(_word(line, style) for line in textwrap.wrap(word, _LONGEST_WORD))
    if covering(word, style):
        return rf"\Word{{{style}:{word.encode().hex()}}}\hskip0pt "
    if len(word) == 1:
        name = unicodedata.name(word, "unnamed").lower()
        raise Unprintable(f"no installed font has the character U+{ord(word):04X} ({name}). Install one that has")
    return "".join(plain(letter, style) for letter in word)


def maths(source: str) -> str:
    """An author's maths, where a percent sign or a letter beyond ASCII means itself."""
    if "%" in source or "#" in source:
        source = re.sub(r"(?<!\\)([%#])", r"\\\1", source)
    bare = re.sub(r"\\.", "", source)
    if bare.count("{") != bare.count("}"):
        raise Unprintable(f"the braces do not match in ${source}$")
    if source.isascii():
        return source
    symbols = re.sub(r"[^\0-~]", lambda m: rf"\ensuremath{{{_SYMBOLS[m[0]]}}}" if m[0] in _SYMBOLS else m[0], source)
    return re.sub(r"[^\0-~]+", lambda run: rf"\text{{{plain(run[0])}}}", symbols)

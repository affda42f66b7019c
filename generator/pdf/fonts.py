"""Finds an installed font for a word that TeX's own fonts cannot set."""

import os
import subprocess
import unicodedata
from functools import cache
from pathlib import Path

import uharfbuzz

from generator.markup import Style

_LATIN_MODERN = {
    "plain": "lmroman10-regular.otf",
    "bold": "lmroman10-bold.otf",
    "emphasis": "lmroman10-italic.otf",
    "code": "lmmono10-regular.otf",
}
_FOLDERS = [
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "~/.fonts",
    "~/.local/share/fonts",
    "/System/Library/Fonts",
    "/Library/Fonts",
    "~/Library/Fonts",
    "$WINDIR/Fonts",
    "$LOCALAPPDATA/Microsoft/Windows/Fonts",
]
_VARIANTS = ["bold", "italic", "oblique", "mono", "condensed", "light", "thin", "black", "medium", "math"]
_WANTED = {"plain": "", "bold": "bold", "emphasis": "italic", "code": "mono"}


def covering(word: str, style: Style) -> Path | None:
    """The font nearest to the paper's own that has every letter of the word."""
    letters = {ord(letter) for letter in word if unicodedata.category(letter) != "Cf"}
    if (own := _latin_modern(style)) and _has(own, letters):
        return own
    return next((font for font in _installed(style) if _has(font, letters)), None)


def _has(font: Path, letters: set[int]) -> bool:
    known = _letters(font)
    return all(letter in known for letter in letters)


@cache
def _letters(font: Path) -> uharfbuzz.Set:
    face = uharfbuzz.Face(uharfbuzz.Blob.from_file_path(font))
    tables = set(face.table_tags)
    is_outline = tables & {"glyf", "CFF "} and "OS/2" in tables and not tables & {"CBDT", "sbix", "COLR", "SVG "}
    return face.unicodes if is_outline else uharfbuzz.Set()


@cache
def _latin_modern(style: Style) -> Path | None:
    found = subprocess.run(["kpsewhich", _LATIN_MODERN[style]], capture_output=True, check=False).stdout.strip()
    return Path(os.fsdecode(found)) if found else None


@cache
def _installed(style: Style) -> list[Path]:
    def distance(font: Path) -> tuple[int, bool, str]:
        name = font.stem.lower()
        unlike = sum((variant in name) != (variant == _WANTED[style]) for variant in _VARIANTS)
        return unlike, "serif" not in name and "times" not in name, name

    files = (file for folder in _FOLDERS for file in Path(os.path.expandvars(folder)).expanduser().rglob("*"))
    fonts = (file for file in files if file.suffix.lower() in (".ttf", ".otf", ".ttc") and os.access(file, os.R_OK))
    # The last-resort font claims every character, and draws a placeholder for each.
    return sorted((font for font in fonts if "lastresort" not in font.stem.lower()), key=distance)

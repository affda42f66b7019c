"""The rows of a rubric file that hold a setting, in English, German or Dutch."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from graders.errors import Refusal
from graders.tables import Row

SETTINGS = {
    "grade": "final grade, grade formula, formula, final mark, note, endnote, gesamtnote, notenformel, formel, "
    "cijfer, eindcijfer, tentamencijfer, formule",
    "scale": "grade scale, grading scale, skala, notenskala, notenschlüssel, schaal, cijferschaal",
    "pass mark": "pass grade, passing grade, passing mark, pass from, pass at, bestehensgrenze, bestehensnote, "
    "bestanden ab, voldoende vanaf, voldoende, slaaggrens",
    "floor": "minimum grade, min grade, lowest grade, untergrenze, ondergrens, minimumcijfer, laagste cijfer",
    "ceiling": "maximum grade, max grade, highest grade, cap, obergrenze, bovengrens, maximumcijfer, hoogste cijfer",
    "step": "grade step, steps, round to, rounded to, schritt, schrittweite, notenschritt, stap, stapgrootte",
    "rounding": "rundung, afronding",
    "skip": "auslassen, overslaan",
    "cut-off": "cesuur",
    "guess score": "guess correction, guessing, chance, ratewahrscheinlichkeit, gokkans, raadkans, gokscore, raadscore",
    "grade at zero": "",
    "grade at cut-off": "",
    "grade at full marks": "",
    "bonus": "bonus parts, bonus part, extra credit, bonusaufgaben, bonusaufgabe, bonusvragen, bonusvraag",
    "adjustment": "adjust, anpassung, korrektur, aanpassing, correctie",
}
_SPELLINGS = {
    spelling: name for name, others in SETTINGS.items() for spelling in [name, *others.split(", ")] if spelling
}
_LONGEST_FIRST = sorted(_SPELLINGS, key=len, reverse=True)
_SETTING = re.compile(
    r"(?:(?:the|your|die|het) )?(?:"
    + "|".join("(" + re.sub("[ -]", "[ _-]?", spelling) + ")" for spelling in _LONGEST_FIRST)
    + r")(?![\w-])(?P<sign>(?: +(?:is|ist)\b)?[\s:=,;|]*)(?P<value>.*)",
    re.IGNORECASE | re.DOTALL,
)


@dataclass(frozen=True)
class Setting:
    """A setting as it was written, and where."""

    name: str
    value: str
    path: Path
    row: Row
    plain: bool = False  # nothing but a space follows the name, as in the title "Grade table"

    def refusal(self, problem: str) -> Refusal:
        return Refusal(f"{self.path}, line {self.row.line}: {problem}")


def read_setting(path: Path, row: Row) -> Setting | None:
    match = _SETTING.fullmatch(row.text.replace("\xa0", " "))
    if match is None:
        return None
    spelling = next(spelling for spelling, found in zip(_LONGEST_FIRST, match.groups(), strict=False) if found)
    name, value = _SPELLINGS[spelling], match["value"].strip("\t\n ,;|")
    if name == "rounding" and value[:1].isdigit():
        name = "step"
    return Setting(name, value, path, row, plain=not match["sign"].strip(" "))


def nearest_setting(text: str, likeness: float) -> str | None:
    """The setting that the first words of a line most resemble."""
    words = re.split(r"[^\w -]|\d", text[:60].lower())[0].strip()
    return next(iter(get_close_matches(words, _SPELLINGS, n=1, cutoff=likeness)), None)

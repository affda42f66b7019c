"""Students' ids: when two are the same, and which can name a file on every system."""

import re
import unicodedata

MAX_ID_LENGTH = 64
SPARE = "spare"
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com[0-9¹²³]|lpt[0-9¹²³]) *(\..*)?", re.IGNORECASE)


def id_key(text: str) -> str:
    """The same for ids that differ only in case or leading zeros, which people and spreadsheets lose."""
    return unicodedata.normalize("NFKC", text).strip().upper().casefold().lstrip("0")


def id_fault(text: str) -> str | None:
    """Why this cannot be an id, as the end of a sentence."""
    if re.fullmatch(r"[0-9][.,][0-9]+E\+?[0-9]+", text, re.IGNORECASE):
        return "has been rounded by a spreadsheet; export the roster again"
    if len(text) > MAX_ID_LENGTH:
        return f"is longer than {MAX_ID_LENGTH} characters"
    if text.lower().startswith(SPARE):
        return f"starts with '{SPARE}', which is kept for spare papers"
    if not re.fullmatch(r"[^\W_][\w .@+'-]*(?<!\.)", text) or _WINDOWS_DEVICE.fullmatch(text):
        return "cannot be a file name on every system; use letters, digits and - _ . @ between them"
    return None

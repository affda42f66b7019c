"""`init`: a course folder that runs as it stands."""

from pathlib import Path

STARTER = Path(__file__).parent / "starter_course"
_FILES = {
    "exam.toml": "the exam: its settings and questions",
    "roster.csv": "the class list; put your own in its place",
    "rubric.csv": "the points of each part, and the grade formula",
    "questions/sample_variance.py": "a question with numbers drawn for each student",
    "questions/warm_up.toml": "questions that need no Python",
}
_NEXT = [
    "examsmith preview sample-variance",
    "examsmith check exam.toml",
    "examsmith generate exam.toml --roster roster.csv --out rehearsal",
    "examsmith simulate rehearsal --out rehearsal-answers",
    "examsmith grade rehearsal rehearsal-answers",
]


def start_course(folder: Path) -> list[str]:
    """Copies the starter files that `folder` lacks, and returns the lines to print."""
    lines, width = [f"In {folder}:"], max(map(len, _FILES))
    for name, purpose in _FILES.items():
        path, content = folder / name, (STARTER / name).read_bytes()
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with path.open("xb") as file:
                file.write(content)
        except FileExistsError:
            purpose = "was there already, and is left as it is"
        lines.append(f"  {name:{width}}  {purpose}")
    return [*lines, "", "Next:", f'  cd "{folder}"', *(f"  {command}" for command in _NEXT)]

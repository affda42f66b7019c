"""The `examsmith` command. It parses, calls and prints; each command imports only what it needs."""

import gc
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)
NEW_FOLDER = click.Path(file_okay=False, path_type=Path)

exam_folder = click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
first_seed = click.option("--seed", type=int, default=1, show_default=True, help="The seed of the first draw.")


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Exception as error:
            from graders.errors import in_plain_words

            if message := in_plain_words(error):
                raise click.ClickException(message) from error
            raise


def example(*lines: str) -> str:
    return "\b\nExample:\n" + "\n".join(f"  examsmith {line}" for line in lines)


def show(lines: Iterable[str]) -> None:
    for line in lines:
        # A student's file name must not send commands to the terminal.
        click.echo("".join(letter if letter == "\n" or letter.isprintable() else " " for letter in line))


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda stage, done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), auto_refresh=False, transient=True)
    task = bar.add_task("", total=None)

    def update(stage: str, done: int, total: int) -> None:
        if not done:
            bar.reset(task, description=stage, total=total)
        bar.update(task, completed=done, refresh=True)
        # Between stages the terminal is free for a question.
        bar.start() if done < total else bar.stop()

    try:
        yield update
    finally:
        bar.stop()


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]}, epilog=example("init my-course"))
@click.version_option(package_name="examsmith")
def main() -> None:
    """Personal exam papers, worked keys and grades for machine-learning courses."""
    # Exam arrays are tiny, and the cores go to our own processes.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A class is millions of small objects with hardly a cycle among them.
    gc.set_threshold(50_000, 20, 100)
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")


@main.command(epilog=example("init my-course"))
@click.argument("folder", metavar="DIR", type=NEW_FOLDER)
def init(folder: Path) -> None:
    """Start a course folder that runs as it stands."""
    from generator.authoring.starter import start_course

    show(start_course(folder))


@main.command("list", epilog=example("list"))
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def list_questions(as_json: bool) -> None:
    """List the questions of the bank and of this folder."""
    import json

    from generator.authoring.commands import describe_questions, question_lines

    questions = describe_questions(Path.cwd())
    show([json.dumps(questions, indent=1, default=str)] if as_json else question_lines(questions))


@main.command(epilog=example("preview kmeans", "preview questions/mine.py --seed 17 --variants 1"))
@click.argument("question")
@click.option("--out", type=NEW_FILE, help="The PDF to write.  [default: QUESTION-preview.pdf]")
@click.option("--variants", type=click.IntRange(1, 100), default=3, show_default=True, help="How many to draw.")
@click.option("--reasons", type=click.Choice(["choose", "write"]), default="choose", help="As in an exam file.")
@first_seed
def preview(question: str, out: Path | None, variants: int, reasons: Any, seed: int) -> None:
    """Typeset a few variants of a question, with their keys."""
    from generator.authoring import commands

    out = out or Path(f"{Path(question).stem}-preview.pdf")
    source = commands.preview(question, out, range(seed, seed + variants), reasons)
    show([f"Wrote {out}, from {source}."])


@main.command(epilog=example("check", "check exam.toml --draws 1000"))
@click.argument("targets", metavar="[QUESTION | EXAM.toml]...", nargs=-1)
@click.option("--draws", type=click.IntRange(1), default=100, show_default=True, help="Draws of each question.")
@click.option("--no-pdf", is_flag=True, help="Do not test that the text typesets.")
@first_seed
def check(targets: tuple[str, ...], draws: int, no_pdf: bool, seed: int) -> None:
    """Test questions over many draws: all of them, or those named."""
    from generator.authoring import commands

    failed = 0
    for checked in commands.check(targets, range(seed, seed + draws), pdf=not no_pdf):
        show(checked.lines())
        failed += bool(checked.faults)
    if failed:
        raise click.ClickException(f"{failed} failed. To see a draw: examsmith preview QUESTION --seed SEED")


@main.command(epilog=example("generate exam.toml --roster roster.csv --out final --spares 5"))
@click.argument("exam", metavar="EXAM.toml", type=FILE)
@click.option("--roster", type=FILE, help="The class list: CSV, xlsx, ods or a platform's export.")
@click.option("--variants", type=click.IntRange(1, 50_000), help="Make papers for so many invented students instead.")
@click.option("--out", metavar="DIR", type=NEW_FOLDER, required=True, help="The exam's folder.")
@click.option("--seed", help="Repeat a run. Whoever guesses it can compute the keys.  [default: a fresh secret]")
@click.option("--no-pdf", is_flag=True, help="Write all but the PDFs, which needs no TeX.")
@click.option("--id-column", metavar="HEADER", help="The roster's column of student numbers.")
@click.option("--name-column", metavar="HEADER", multiple=True, help="Its column of names; twice for given and family.")
@click.option("--spares", type=click.IntRange(0), default=0, help="Spare papers for walk-ins.")
@click.option("--order", default="", help="Print by name, id, roster or a roster column.  [default: name]")
@click.option("--large-print", metavar="ID", multiple=True, help="Large type for this student; may be repeated.")
def generate(
    exam: Path,
    roster: Path | None,
    variants: int | None,
    out: Path,
    seed: str | None,
    no_pdf: bool,
    id_column: str | None,
    name_column: tuple[str, ...],
    spares: int,
    order: str,
    large_print: tuple[str, ...],
) -> None:
    """Make each student's paper, answer sheet and key.

    Run it again with a longer roster to add students. No paper that exists is ever changed.
    """
    if bool(roster) == bool(variants):
        raise click.UsageError("Give either --roster or --variants.")
    if roster and roster.suffix == ".toml":
        raise click.UsageError("The exam file comes first, and the class list after --roster.")
    from generator import generate as papers
    from generator.roster import read_roster, sample_roster

    students = read_roster(roster, id_column, name_column) if roster else sample_roster(variants or 0, "sample")
    day = papers.ExamDay(spares, order, large_print)
    with progress_bar() as progress:
        done = papers.generate(exam, students, out, seed=seed, pdf=not no_pdf, day=day, progress=progress)
    show(done.lines())


@main.command(epilog=example('assign final spare-01 0471 --name "Given Family"'))
@exam_folder
@click.argument("paper")
@click.argument("student", metavar="ID")
@click.option("--name", default="", help="The name of a walk-in who is not on the roster.")
def assign(folder: Path, paper: str, student: str, name: str) -> None:
    """Say who sat a spare paper, or a neighbour's.

    PAPER is its id or code. If it was another student's, the two exchange papers.
    """
    from generator import assigning

    show(assigning.assign(folder, paper, student, name))


@main.command(epilog=example("simulate final --out rehearsal"))
@exam_folder
@click.option("--out", metavar="ANSWERS", type=NEW_FOLDER, required=True, help="The folder for the answer files.")
@click.option("--seed", default="", help="Another seed gives another class.")
def simulate(folder: Path, out: Path, seed: str) -> None:
    """Invent a class's answer files, to rehearse with."""
    from gradebook import simulation

    with progress_bar() as progress:
        count = simulation.simulate(folder, out, seed=seed, progress=progress)
    show([f"Wrote {count} sample answer files to {out}. Grade them with: examsmith grade {folder} {out}"])


@main.command(epilog=example("grade final submissions.zip", "grade final --rubric kinder.csv"))
@exam_folder
@click.argument("answers", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--rubric", type=FILE, help="The points and grade rule to use from now on.")
@click.option("--points", type=FILE, help="A table of points, students by parts, for parts marked on paper.")
@click.option("--replace", is_flag=True, help="Let files without a paper code replace earlier ones.")
def grade(folder: Path, answers: tuple[Path, ...], rubric: Path | None, points: Path | None, replace: bool) -> None:
    """Mark answer files, folders and zip archives, and write the grades."""
    from gradebook import grading
    from gradebook.summary import summary

    with progress_bar() as progress:
        done = grading.grade(folder, answers, rubric=rubric, points=points, replace=replace, progress=progress)
    where = f"\nThe grades are in {folder / 'results' / 'grades.csv'}."
    show([*done.notes, *summary(done.book, done.held), where, *done.reminders])


@main.command(epilog=example("review final"))
@exam_folder
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The port to serve on.  [default: any free one]")
@click.option("--no-browser", is_flag=True, help="Only print the link.")
def review(folder: Path, port: int, no_browser: bool) -> None:
    """Mark written answers, settle held files and enter papers, in the browser."""
    from gradebook.review.server import serve

    def announce(link: str) -> None:
        show([f"Review at {link}", "The link is secret. Ctrl+C stops the server; every decision is already saved."])
        if not no_browser:
            click.launch(link)

    serve(folder, port, announce)


@main.command(epilog=example("regrade final", "regrade final --void 3b --everyone 5a"))
@exam_folder
@click.option("--void", metavar="PART", multiple=True, help="Take this part out of the total.")
@click.option("--everyone", metavar="PART", multiple=True, help="Give everyone this part's points.")
@click.option("--restore", metavar="PART", multiple=True, help="Undo --void or --everyone for this part.")
@click.option("--course", type=FOLDER, help="Where your own questions are now, if that has changed.")
@click.option("--yes", is_flag=True, help="Apply the changes without asking.")
def regrade(
    folder: Path,
    void: tuple[str, ...],
    everyone: tuple[str, ...],
    restore: tuple[str, ...],
    course: Path | None,
    yes: bool,
) -> None:
    """Correct a wrong key after the exam: see who gains and loses, then confirm."""
    from gradebook import regrading

    def confirm(changes: list[str]) -> bool:
        show(changes)
        try:
            return yes or click.confirm("Apply this?")
        except click.Abort:
            return False

    with progress_bar() as progress:
        lines = regrading.regrade(
            folder, confirm, void=void, everyone=everyone, restore=restore, course=course, progress=progress
        )
    show(lines)


@main.command(epilog=example("report final"))
@exam_folder
def report(folder: Path) -> None:
    """Write each student's feedback page, and the class report."""
    from gradebook.reports.reporting import write_reports

    with progress_bar() as progress:
        lines = write_reports(folder, progress)
    show(lines)


@main.command(epilog=example("export final --to canvas --out upload.csv", "export final --to feedback --out pages.zip"))
@exam_folder
@click.option(
    "--to",
    required=True,
    type=click.Choice(["moodle", "canvas", "blackboard", "brightspace", "xlsx", "feedback"], case_sensitive=False),
    help="A platform's grade upload, a workbook, or a zip of the feedback pages.",
)
@click.option("--out", type=NEW_FILE, required=True, help="The file to write.")
@click.option("--column", default="", help="The grade column's name.  [default: the exam's title]")
@click.option("--value", type=click.Choice(["grade", "points", "percentage"]), default="grade", show_default=True)
@click.option("--roster", type=FILE, help="The platform's own export, if the exam was made with another roster.")
def export(folder: Path, to: str, out: Path, column: str, value: str, roster: Path | None) -> None:
    """Write final grades as a learning platform or the registrar takes them."""
    from gradebook.exports import exporting

    show(exporting.export(folder, to, out, column=column, value=value, roster=roster))


if __name__ == "__main__":
    main()

"""Times every command and the Python interface: python -m benchmarks.speed [--quick]"""

import html
import json
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random
from urllib.request import ProxyHandler, Request, build_opener

import click
import pikepdf

import graders
from benchmarks.measuring import EXAMSMITH, examsmith, examsmith_weighed, median_seconds, seconds, tex_alone
from generator.parallel import cores
from generator.record import Record

ROOT = Path(__file__).parent.parent
EXAMS = {
    "advanced-ml": ROOT / "examples/advanced-ml/exam.toml",
    "ml-basics": ROOT / "examples/ml-basics/exam.toml",
    "bank": ROOT / "benchmarks/bank.toml",
}


def report(what, figure):
    click.echo(f"  {what:46} {figure}")


def each(total, students):
    return f"{total:7.2f} s  {total / students * 1000:7.2f} ms a student"


def generating(exam, students, out):
    roster = out.with_suffix(".csv")
    roster.write_text("id,name\n" + "".join(f"{n:05},Student {n}\n" for n in range(students)), "utf-8")
    return "generate", exam, "--roster", roster, "--out", out


def papers(exam, sizes, scratch):
    for size in sizes:
        out = scratch / f"papers-{size}"
        done = examsmith_weighed(*generating(exam, size, out))
        report(f"generate, {size} students", f"{each(done.seconds, size)}  {done.megabytes:4.0f} MB")
    out = scratch / f"papers-{sizes[1]}"
    pages = 0
    for folder in ("handout", "keys"):
        with pikepdf.open(out / folder / "00000.pdf") as pdf:
            pages += len(pdf.pages)
    largest = max(path.stat().st_size for path in out.glob("handout/*.pdf"))
    report("pages of a paper and key; largest paper", f"{pages}; {largest / 1000:.0f} kB")
    report("print.pdf", f"{(out / 'print.pdf').stat().st_size / 1e6:.1f} MB for {sizes[1]}")
    report("TeX alone, one core, our batch of 30", f"{tex_alone(out, 30, batched=True) * 1000:.0f} ms a student")
    report("TeX alone, one core, a run for each PDF", f"{tex_alone(out, 5, batched=False) * 1000:.0f} ms a student")
    report("TeX alone, one paper without its key", f"{tex_alone(out, 5, batched=False, keys=False):.2f} s")
    single = [examsmith(*generating(exam, 1, scratch / f"single-{n}")) for n in range(5)]
    report("generate, one student", f"{statistics.median(single):.2f} s")
    late = [examsmith(*generating(exam, sizes[1] + n, out)) for n in range(1, 6)]
    report(f"generate, a late student added to {sizes[1]}", f"{statistics.median(late):.2f} s")


def results(exam, size, scratch):
    out, answers = scratch / f"results-{size}", scratch / f"answers-{size}"
    commands = {
        "generate --no-pdf": [*generating(exam, size, out), "--no-pdf"],
        "simulate": ["simulate", out, "--out", answers],
        "grade": ["grade", out, answers],
        "grade, with nothing new to mark": ["grade", out],
        "regrade": ["regrade", out, "--yes"],
        "report": ["report", out],
        "export --to xlsx": ["export", out, "--to", "xlsx", "--out", scratch / "grades.xlsx"],
        "export --to feedback": ["export", out, "--to", "feedback", "--out", scratch / "pages.zip"],
    }
    for name, command in commands.items():
        report(f"{name}, {size} students", each(examsmith(*command), size))


def keystrokes(size, scratch):
    out, answers = scratch / "written", scratch / "written-answers"
    examsmith(*generating(ROOT / "examples/advanced-ml/pinned.toml", size, out), "--no-pdf")
    examsmith("simulate", out, "--out", answers)
    examsmith("grade", out, answers)
    fetch, loads, strokes = build_opener(ProxyHandler({})).open, [], []
    with subprocess.Popen([EXAMSMITH, "review", out, "--no-browser"], stdout=subprocess.PIPE, text=True) as server:
        try:
            link, origin = re.search(r"((http://[^/]+)\S+)", server.stdout.readline()).groups()
            for part in ("1b", "1c", "1e", "1f", "4b", "5a", "6c"):
                pages = []
                loads.append(seconds(lambda part=part, pages=pages: pages.append(fetch(f"{link}part/{part}").read())))
                for students, seen in re.findall(r'data-students="(.*?)" data-seen="(.*?)"', pages[0].decode()):
                    choice = {
                        "part": part,
                        "students": json.loads(html.unescape(students)),
                        "seen": seen,
                        "points": "1",
                    }
                    body = json.dumps({"marker": "Benchmark", "choices": [choice]}).encode()
                    request = Request(f"{link}decide", body, {"Origin": origin, "Content-Type": "application/json"})
                    strokes.append(seconds(lambda request=request: fetch(request).read()))
        finally:
            server.terminate()
    spread = (
        f"median {statistics.median(strokes) * 1000:.0f} ms, slowest {max(strokes) * 1000:.0f} ms of {len(strokes)}"
    )
    report(f"review, a keystroke, {size} students", spread)
    report("review, loading a part's page", f"median {statistics.median(loads):.2f} s, slowest {max(loads):.2f} s")


def interface(folder):
    """Each grader on answers that it has not seen: slips of the keys of real papers."""
    rng, times, seen = Random(0), {}, set()
    with Record(folder) as record:
        keys = [key for paper in list(record.copies())[:30] for drawn in record.draws(paper) for key in drawn.keys]
    for grader in (key.grader for key in keys):
        if (case := repr((grader, answer := grader.slip(rng)))) not in seen:
            seen.add(case)
            times.setdefault(type(grader).__name__, []).append(seconds(lambda g=grader, a=answer: g.grade(a)))
    # Each exam gets other keys, so that none is found in a cache.
    for number in Random(str(folder)).sample(range(2, 10_000), 200):
        grader = graders.Formula(f"{number}*(y-t)*y*(1-y)*x", variables=["x", "y", "t"])
        answer = f"dE/dw = {number + number % 2}x(y - y²)(y − t)"
        times.setdefault("Formula, with a new key", []).append(seconds(lambda g=grader, a=answer: g.grade(a)))
    for name, taken in sorted(times.items()):
        report(f"{name}: grade(), median of {len(taken)}", f"{statistics.median(taken) * 1000:.3f} ms")


def small_commands(scratch):
    report("import numpy", f"{median_seconds(sys.executable, '-c', 'import numpy'):.2f} s")
    examsmith(*generating(EXAMS["ml-basics"], 1, scratch / "spares"), "--spares", 1, "--no-pdf")
    for command in (
        ["--help"],
        ["init", scratch / "course"],
        ["list"],
        ["preview", "kmeans", "--out", scratch / "preview.pdf"],
        ["check", "kmeans"],
        ["assign", scratch / "spares", "spare-01", "00000"],
    ):
        report(command[0], f"{median_seconds(EXAMSMITH, *command, repeats=5):.2f} s")


@click.command()
@click.option("--quick", is_flag=True, help="Small classes only.")
def main(quick):
    small, middle, large, largest = (10, 30, 100, 60) if quick else (30, 500, 2000, 5000)
    click.echo(f"{cores()} cores. Wall time, start-up included.")
    for name, exam in EXAMS.items():
        with tempfile.TemporaryDirectory() as folder:
            scratch = Path(folder)
            click.echo(f"\n{name}")
            papers(exam, [small, middle] + [largest] * (name == "advanced-ml"), scratch)
            for size in (small, large):
                results(exam, size, scratch)
            interface(scratch / f"results-{small}")
            if name == "advanced-ml":
                keystrokes(large, scratch)
                small_commands(scratch)


if __name__ == "__main__":
    main()

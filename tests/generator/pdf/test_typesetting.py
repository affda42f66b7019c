import io
import re
import shutil
import subprocess
import sys
import unicodedata

import pikepdf
import pytest
from msgspec.structs import replace

from generator.document import Booklet, Copy, Cover, Paper, Part, Prose, Section, Tabular, Worked
from generator.figures import Figure
from generator.pdf import engine, require_tex, typeset_each, typeset_preview
from generator.pdf.characters import _T1
from graders.errors import Refusal
from graders.fields import Arrows, Box, Canvas, Fields, Grid, Member, Options, Picks, States

COVER = Cover("Trial", "1 May", "90", "Be brief.", "A4", {"1a": "2", "1b": "0.5"}, "2", ["1b"], ["The grade is 4."])
COPY = Copy("0042", "ACD3479", "Ada Lovelace")
LONG = "A statement about the bias and the variance of a model, which takes more than one line to make its point."
SUM = " + ".join(f"a_{{{i}}} x" for i in range(30))
FIELDS = [
    Box("number", "label0"),
    Box("formula", "label1"),
    Box("text", "label2"),
    Grid([f"$x_{{{i}}}$" for i in range(11)], None, "label3"),
    Grid(list("abcdefghijkl"), ["label4", "$r$"]),
    Options(["label5", "no"], [True, False], lettered=False),
    Options([LONG, "label6"], ["A", "B"], multiple=True),
    Picks(["label7", *"abcdefghij"], ["A", "B"], ["A", "B"]),
    Picks([LONG, "label8"], ["True", "False"], [True, False]),
    Picks([LONG], ["overfitting", "underfitting", "too high a rate", "label9"], [1, 2, 3, 4]),
    Arrows(["label10", "B", "C"]),
    Canvas(["one", "two"], "label11", "error"),
    States(["label12", "b"]),
    Fields([Member("v", "label13", Box("number")), Member("r", "Reason", Box("text"))]),
]


def text_of(pdf, *options):
    done = subprocess.run(["pdftotext", *options, "-", "-"], input=pdf, capture_output=True, check=True)
    return unicodedata.normalize("NFC", done.stdout.decode())


def words_of(pdf):
    """Each word with its right edge and its height."""
    found = re.findall(r'yMin="(\S+)" xMax="(\S+)" yMax="(\S+)">([^<]*)', text_of(pdf, "-bbox"))
    return [(word, float(right), float(bottom) - float(top)) for top, right, bottom, word in found]


def paper_with(*blocks, prompt="Compute it."):
    return Paper([Section(1, "Sums", [*blocks, Part("1a", prompt, "Two decimals.", Box("number"), 1)])])


def preview(*blocks, strict=False, **part):
    return typeset_preview(COVER, [Booklet(COPY, paper_with(*blocks, **part))], strict=strict)


def test_names_print_as_searchable_text():
    names = [
        "Zoé Brüggenwald-Peña",
        "Thị Ngữ Mẫu Đặng",
        "İpek Işıkçağ",
        "Siobhán O'Quillan D’Arcy",
        "Łukasz Żółć",
        "Þórður Guðjónsson",
        "Ġorġ Ħabib",
        "Ștefan Țiriac",
        "Gal·la Griffith",
        unicodedata.normalize("NFD", "Renée Čapek"),
        r"A_B & Co #1 \input{x} 50%",
        'a--b <<c>> "d" ~^$ `e` !`',
        *re.findall(r"\S{1,24}", _T1),
    ]
    booklets = [Booklet(replace(COPY, name=name), paper_with()) for name in names]
    for name, pdf in zip(names, typeset_each(COVER, booklets), strict=True):
        assert f"Name: {unicodedata.normalize('NFC', name)}" in text_of(pdf)


def test_a_file_holds_nothing_of_the_others_in_its_batch():
    solution = {"1a": Worked([Prose("Secret working.")], "31337")}
    booklets = [
        Booklet(replace(COPY, name="Đặng"), paper_with(), solution),
        Booklet(Copy("7", "XXX3479", "Ħabib"), paper_with()),
        Booklet(Copy("8", "YYY3479", "Mẫu"), paper_with()),
    ]
    key, paper, _ = typeset_each(COVER, booklets)
    assert all(text in text_of(key) for text in ("Answer key", "Secret working.", "31337"))
    assert not re.search("Answer key|Secret|31337|Đặng|Mẫu|0042", text_of(paper))
    with pikepdf.open(io.BytesIO(paper)) as pdf:
        streams = [each for each in pdf.objects if isinstance(each, pikepdf.Stream)]
        drawn = {each.objgen for each in streams if re.search(rb"\bBT\s.*\bTf\b", each.read_bytes(), re.S)}
        words = list(pdf.pages[0].Resources.XObject.values())
        assert drawn == {each.objgen for each in [pdf.pages[0].Contents, *words]}
        assert len({word.read_bytes() for word in words}) == 1
    assert len(paper) < 200_000


def test_the_cover_is_plain_text_and_has_the_points():
    cover = replace(COVER, title=r"Học máy: $5 & **50%** \bad", paper_size="Letter")
    paper = Paper([Section(1, "Sums", [Part(name, "Go.", "", Box("number"), 1) for name in cover.points])])
    (pdf,) = typeset_each(cover, [Booklet(COPY, paper)])
    text = text_of(pdf, "-layout")
    for expected in [cover.title, "90 minutes", "Be brief.", "[2 points]", "[0.5 bonus points]", "The grade is 4."]:
        assert expected in text
    assert re.search(r"\(b\) +0\.5\*", text)
    with pikepdf.open(io.BytesIO(pdf)) as opened:
        assert list(opened.pages[0].MediaBox) == [0, 0, 612, 792]


def test_every_field_stays_with_its_part_and_within_the_page():
    parts = [Part(f"1{chr(97 + n)}", f"prompt{n}.", "", field, 2) for n, field in enumerate(FIELDS)]
    paper = Paper([Section(1, "Fields", parts)])
    booklets = [Booklet(COPY, paper), Booklet(replace(COPY, large_print=True), paper)]
    typeset_preview(COVER, booklets[:1], strict=True)
    heights = []
    for pdf in typeset_each(COVER, booklets):
        pages = text_of(pdf).split("\f")[:-1]
        for number, page in enumerate(pages, 1):
            assert all(text in page for text in ("0042", "ACD3479", f"Page {number} of {len(pages)}"))
            assert re.findall(r"prompt(\d+)", page) == re.findall(r"label(\d+)", page)
        assert "".join(pages).count("prompt") == len(FIELDS)
        assert max(right for _, right, _ in words_of(pdf)) < 550
        heights += [height for word, _, height in words_of(pdf) if word == "prompt0."]
    assert 16 <= 11 * heights[1] / heights[0] <= 18


def test_what_is_too_wide_is_broken_or_shrunk_to_fit():
    figure = Figure(22, 3)
    figure.label((21, 1), "edge")
    pdf = preview(
        Prose(rf"$$y = {SUM} = 4711$$ and $\left({SUM}\right)$"),
        Tabular([[str(1000 + n) for n in range(18)]]),
        Tabular([[LONG, LONG]], ["One", "Two"]),
        figure.drawing,
    )
    assert max(right for _, right, _ in words_of(pdf)) < 537
    assert all(text in text_of(pdf) for text in ("4711", "1017", "edge"))


def test_prose_prints_its_markup_and_common_signs():
    text = text_of(preview(Prose('If α ≤ 3 × β → "it\'s" **50%** – `a_b` — $x ≥ 5%$\n- café au lait')))
    assert "If α ≤ 3 × β → “it’s” 50% – a_b — x ≥ 5%" in text
    assert "• café au lait" in text


@pytest.mark.parametrize(
    ("prompt", "cause"),
    [
        (r"Find $\nosuch{x}$.", r"does not know the command \\nosuch"),
        (r"Find $\frac{1}{2$.", "braces do not match"),
        ("Find $x^1^2$.", "Double superscript"),
        ("Find \U0010fffd.", r"U\+10FFFD"),
        ("W" * 60, "mm into the margin"),
        (rf"$$\left({SUM} + {SUM}\right)$$", "too small to read"),
    ],
)
def test_a_fault_names_the_part_and_the_cause(prompt, cause):
    with pytest.raises(Refusal, match=f"^Trial: part 1a cannot be typeset: .*{cause}") as caught:
        preview(Prose("Fine."), prompt=prompt, strict=True)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("platform", "manager", "line"),
    [
        ("linux", "apt-get", "apt-get install"),
        ("linux", "dnf", "dnf install"),
        ("linux", "pacman", "pacman -S"),
        ("darwin", "", "brew install"),
        ("win32", "", "MiKTeX"),
    ],
)
def test_without_tex_the_refusal_says_how_to_install_it(monkeypatch, platform, manager, line):
    monkeypatch.setattr(shutil, "which", lambda name: name == manager)
    monkeypatch.setattr(sys, "platform", platform)
    with pytest.raises(Refusal, match=f"(?s){line}.*--no-pdf"):
        require_tex()


def test_a_full_disk_is_no_fault_of_the_question(monkeypatch):
    monkeypatch.setattr(engine, "run_tex", lambda folder: (False, "!pdfTeX error: pdflatex: fwrite() failed\n"))
    with pytest.raises(OSError, match="disk may be full"):
        preview()


def test_a_very_long_paper_is_numbered_to_its_end():
    parts = [Part("1a", "Go.", "", Canvas(["one"], "x", "y"), 30)] * 110
    pages = text_of(typeset_preview(COVER, [Booklet(COPY, Paper([Section(1, "Many", parts)]))])).split("\f")[:-1]
    assert len(pages) >= 110
    assert f"Page {len(pages)} of {len(pages)}" in pages[-1]
    assert "Question 1, continued" in pages[-1]

"""The Formula grader: what it reads, how it judges, and what it says."""

import json
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from graders.formula import Expression, Formula

CASES = Path(__file__).with_name("formula_cases.jsonl")
G = {"g(z)": "-1/(1+exp(-z))"}
NETWORK = {
    "variables": ["x1", "x2", "w11", "w21", "w13", "w23", "b1", "b3", "a2", "t"],
    "functions": G,
    "equal": {"y": "a3", "a3": "g(z3)", "z3": "w13*a1 + w23*a2 - b3", "a1": "g(z1)", "z1": "w11*x1 + w21*x2 - b1"},
}
HUBER = {"variables": ["t"], "vectors": ["w", "x"]}


def pairs(table):
    """Lines of `key :: answer :: answer`."""
    rows = [[cell.strip() for cell in line.split("::")] for line in table.strip().splitlines()]
    return [(key, answer) for key, *answers in rows for answer in answers]


def grade(key, answer):
    return Formula(key, variables=["x", "y", "t"]).grade(answer)


def test_model_labelled_cases_from_the_course():
    for case in map(json.loads, CASES.read_text(encoding="utf-8").splitlines()):
        mark = Formula(case["reference"], variables=case["variables"]).grade(case["answer"])
        assert mark.status == ("correct" if case["equivalent"] else "wrong"), (case, mark)


RIGHT = r"""
x*y :: xy :: x y :: x·y :: x×y :: x \cdot y :: (x)(y) :: [x]{y} :: X Y :: 𝑥𝑦 :: x_i y_i :: x^{(i)} y :: $$xy$$ :: \(xy\)
x*y :: f(x, y) = xy :: dE/dt = xy. :: xy = yx :: xy = dE/dt :: \frac{\partial E}{\partial t} = xy :: \nabla L = xy
x*y :: t <- xy :: t := xy :: t_new = xy :: t_{k+1} \leftarrow xy :: E'(t) ≈ xy :: dE/dt = dE/dy * dy/dt = xy :: = xy
x - 2*y :: x -= 2y :: x + -2y :: x – 2y :: x - y*2 :: -2y - -x :: x-y(2)
x/2 :: 1/2 x :: 1/2*x :: 1/2(x) :: ½x :: 0,5x :: .5x :: 5e-1x :: \frac12 x :: \tfrac{1}{2}x :: 0{,}5x
x^2*y :: x^2y :: x²y :: x**2*y :: pow(x, 2) y :: x^{2}y :: xxy
exp(-x^2) :: e^-x^2 :: e^{-x^2} :: E^(-x^2) :: np.exp(-x**2) :: Exp(-x^2) :: \mathrm{e}^{-x^2} :: 1/e^x^2
x*exp(-x) :: xe^-x :: xe⁻ˣ :: e^-x x :: x/eˣ
2^(x^2) :: 2^x^2 :: exp(x^2 ln 2) :: e^(x^2 ln2)
sin(2*x) :: sin 2x :: sin2x :: 2 sin x cos x :: 2sinxcosx :: 2\sin x\cos x :: 2\sin{x}\cos{x} :: 2tan(x)/(1+tan^2 x)
sin(x)^2 :: sin^2 x :: sin²x :: sin²(x) :: \sin^{2}\left(x\right) :: (1 - cos 2x)/2 :: 1/csc(x)^2 :: 1/(1+cot(x)^2)
sin(x^2) :: sin x^2 :: sin x²
1/cos(x)^2 :: sec^2 x :: 1 + tan^2(x) :: cos^-2(x)
atanh(x) :: tanh^-1(x) :: tanh^{-1} x :: tanh⁻¹x :: artanh x :: arctanh(x) :: 0.5 ln((1+x)/(1-x)) :: acoth(1/x)
asinh(x) :: ln(x + sqrt(x^2+1)) :: arsinh(x) :: sinh^(-1)(x) :: acsch(1/x) :: \operatorname{arcsinh}(x)
acosh(x) :: ln(x + √(x²-1)) :: asech(1/x)
asin(x) :: pi/2 - arccos x :: π/2 - cos^-1(x) :: atan(x/sqrt(1-x^2)) :: acsc(1/x) :: \pi/2 - asec(1/x)
atan(1/x) :: acot x :: sgn(x) pi/2 - arctan x
coth(x) :: cosh x/sinh x :: cosh(x) csch(x) :: cosh(x) cosech(x) :: (e^(2x)+1)/(e^(2x)-1)
log(x)/log(2) :: log2(x) :: log_2 x :: log₂(x) :: \log_{2}{x} :: log(x, 2) :: log10(x)/log_10(2) :: log_e(x)/ln 2
log(abs(x)) :: ln|x| :: \ln\left|x\right| :: ln(x^2)/2 :: \ln\lvert x\rvert
2*log(x) :: ln(x^2) :: 2ln|x| :: ln x^2 :: 2lnx
abs(abs(x)-1) :: ||x|-1| :: |1-|x|| :: sqrt((|x|-1)^2)
abs(x*y) :: |x||y| :: |x| |y| :: |x|*|y| :: |x|y||
abs(x-2*abs(y)) :: |x-2|y||
sqrt(x) :: x^0.5 :: x^(1/2) :: √x :: \sqrt x :: x/sqrt(x) :: root(x, 2) :: sqrt|x|
cbrt(x) :: x^(1/3) :: \sqrt[3]{x} :: ∛x :: sgn(x)|x|^(1/3)
sign(x) :: x/|x| :: |x|/x :: 2step(x) - 1 :: 1 if x > 0 else -1 :: 2(x>=0) - 1
sign(x-1) :: (x-1)/|x-1|
sign(x-y) :: (x-y)/|y-x|
max(x,y) :: (x+y+|x-y|)/2 :: -min(-x,-y) :: y + ReLU(x-y) :: max{x, y} :: \max\{x, y, x\}
max(0,1-x) :: max(0,1-x)+0 :: relu(1-x) :: 1-x if x<1, 0 otherwise
max(-1,min(1,x)) :: x if |x| < 1 else sgn(x) :: x if -1<x<1; sgn x if x <= -1 or x >= 1
max(-1,min(1,x)) :: \begin{cases} x & \text{if } |x| < 1 \\ \text{sgn}(x) & \text{otherwise} \end{cases}
max(0,x/2) :: max(0,0.5x) :: max(0,.5x) :: max(-1,0,0.5*x)
log(x)/log(3) :: log3(x) :: log_3x
max(0,x)^1.5 :: max(0,x) sqrt(|x|)
1/(1+exp(-x)) :: σ(x) :: \sigma(x) :: 1 - sigmoid(-x) :: e^(x - softplus(x))
x :: ln(e^x) :: logit(sigmoid(x)) :: (x + 1e20) - 1e20 :: x*1e-200*1e-200*1e300*1e100 :: atanh(tanh(x))
x :: exp(1000) x/exp(1000) :: sinh(asinh(x)) :: x^3/x^2
exp(x^2) :: exp(x^2+x)/exp(x)
log(cosh(x)) :: |x| + ln(1+e^(-2|x|)) - ln 2
1 - tanh(x)^2 :: 4/(e^x+e^-x)^2
0 :: sin^2 x + cos^2 x - 1 :: x - x :: cosh(x)^2 - sinh(x)^2 - 1 :: sin(pi) :: 0.1 + 0.2 - 0.3
sqrt(2)/2 :: 1/√2 :: cos(pi/4) :: 2^-0.5
e :: exp(1000)/exp(999) :: cosh 1 + sinh 1
1/4 :: 0.25 :: sigmoid(0)^2 :: 0,25
sqrt(x-5e9) :: (x-5e9)^0.5
asin(x-50) :: pi/2 - acos(x-50)
x^y :: e^(y ln x)
"""
WRONG = r"""
x :: |x| :: sqrt(x^2) :: e^(ln x) :: sqrt(x)^2 :: asin(sin x) :: atan(tan x) :: min(x, 1e6) :: max(x, -1e15) :: 1/0
x :: x + 1e-12 :: x + 1e-30 :: 1.0000000000000000001x :: x + e^-200 :: x + 10^-400 :: x(1 + 2^-70) :: x + 1e-25 x^2
x :: x + max(0, 0.001 - |x - 3.7|) :: x + max(0, 1e-8 - (x-3.7)^2) :: x + max(0, 1e-4 - |x y - t - 3|) :: x if x > 0
x :: sgn(x) max(|x|, 1e-9) :: x + max(0, 1e-3 - |x^3 - 5|) :: x + sqrt(-1)
abs(x) :: sqrt(x^2 + 1e-20) :: max(|x|, 0.0001)
tanh(x) :: tanh(min(x, 20)) :: tanh(max(x, -30))
sigmoid(x) :: sigmoid(min(x, 40))
log(1+exp(x)) :: max(x, 0) :: ln(1+exp(min(x, 800)))
log(x^2) :: 2 ln x
log(x*y) :: ln x + ln y
max(0,x) :: max(0,x)^2/max(0,x) :: max(0.001x, x)
pi*x :: 3.14159265358979x :: 3.141592653589793 x :: 22/7 x
x/3 :: 0.3333333333333333x
pi :: 3.141592653589793 :: 355/113
exp(pi*sqrt(163)) :: 262537412640768744
1000 :: ln(1+e^1000)
0 :: 1e-300 :: e^-1000 :: x
atanh(x) :: 1/tanh(x)
log10(x) :: log(x)
sqrt(x) :: x^1/2
exp(-x^2) :: (e^-x)^2
1/(2*x) :: 1/2*x
x*y :: dE/dt :: ∂E/∂t :: \frac{dE}{dt} :: E'(t) :: ∇L :: y' :: t = x :: x + y = y + x
"""
FOR_REVIEW = r"""
x/2 :: 1/2x :: x/2 = x :: x = 2x = x/2 :: x/2 or x :: a = x, b = x/2 :: x/2, x :: q/2 :: x2 :: no idea :: (x/2 :: |x/2
x/2 :: x_i - x_j/2 :: +-x/2 :: ±x/2 :: x/2 = :: 1 1/2 x :: y != x/2 :: __import__('os') :: 1,000x
1/(2*x) :: 1/2x :: 1/2 x :: 1/2(x)
exp(2*x) :: e^2x
tanh(x/2) :: tanh x/2
1/ln(x) :: ln^-1(x)
x :: x + 10^-5000 :: 9^9^9^9 :: 1e999999999
"""


@pytest.mark.parametrize(("table", "status"), [(RIGHT, "correct"), (WRONG, "wrong"), (FOR_REVIEW, "review")], ids=len)
def test_marks(table, status):
    marks = [(key, answer, grade(key, answer)) for key, answer in pairs(table)]
    assert [each for each in marks if each[2].status != status] == []


def test_what_was_read_reads_back_the_same():
    for key, answer in pairs(RIGHT):
        read = grade(key, answer).read
        again = grade(key, read)
        assert (again.status, again.read) == ("correct", read), answer


@pytest.mark.parametrize("answer", [True, ["x"], {"a": "x"}, float("nan"), float("inf"), 10**5000], ids=type)
def test_other_json_goes_to_review(answer):
    assert grade("x", answer).status == "review"


def test_lines_of_working_are_not_multiplied():
    assert [grade("x-y", answer).status for answer in ("x\nx-y", "x\n - y", "-y+x\n= x-y")] == [
        *("review", "correct", "correct")
    ]


def test_json_numbers_are_formulas():
    assert [grade("1/4", answer).status for answer in (0.25, 1, 1e-07, "", None)] == [
        *("correct", "wrong", "wrong", "blank", "blank")
    ]


@pytest.mark.parametrize(
    ("key", "answer", "feedback"),
    [
        ("4*(y-t)", "4(t-y)", "The sign is flipped."),
        ("4*(y-t)", "2y-2t", "The answer is 1/2 times the key."),
        ("x^2", "x^2-3", "The answer is too small by a constant, 3."),
        ("(y-t)*x", "y-t", "The answer should depend on x."),
        ("max(0,x)", "|x|", "The answer is wrong only for negative x. Near"),
        ("log(x^2)", "2ln x", "the answer has no value"),
        ("x", "x+1e-30", "very close"),
        ("1/4", "0.3", "The answer is 0.3, but the key is 0.25."),
        ("x", "dE/dw", "only names what was asked for"),
    ],
)
def test_feedback(key, answer, feedback):
    assert feedback in grade(key, answer).feedback


def test_partial_credit_is_for_a_sign_or_a_factor_only():
    formula = Formula("4*(y-t)", variables=["y", "t"], partial=True)
    scores = [formula.grade(answer).score for answer in ("4(y-t)", "4(t-y)", "y-t", "0", "4(y-t)+1", "4y")]
    assert scores == [1, Fraction(1, 2), Fraction(1, 2), 0, 0, 0]


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("4(a3-t) g(z3)(1+g(z3)) w13 g(z1)(1+g(z1)) x1", "correct"),
        ("4(y-t)y(1+a_3)w_{1,3}a₁(1+g(w11x1+w21x2-b1))x1", "correct"),
        ("4(y-t) e^-z3/(1+e^-z3)^2 w13 e^z1/(1+e^z1)^2 x1", "correct"),
        ("4(y-t)(g(z3)+g(z3)^2)w13(g(z1)+g^2(z1))x1", "correct"),
        ("4(y-t)y(1+y)w13a1(1+a1)x2", "wrong"),
        ("4(y-t)y(1+y)w13a2(1+a2)x1", "wrong"),
        ("4(y-t)y(1-y)w13a1(1-a1)x1", "wrong"),
        ("4(y-t)g'(z3)w13g'(z1)x1", "review"),
        ("4(y-t)g(1+g)w13a1(1+a1)x1", "review"),
    ],
)
def test_equal_quantities_in_any_mix(answer, status):
    assert Formula("4*(a3-t)*a3*(1+a3)*w13*a1*(1+a1)*x1", **NETWORK).grade(answer).status == status


def test_a_derivative_can_be_allowed_in_a_chain_rule_but_is_never_its_own_answer():
    functions = G | {"g'(z)": "g(z)*(1+g(z))"}
    chain_rule = Formula("4*(y-t)*y*(1+y)*a1", **NETWORK | {"functions": functions})
    assert chain_rule.grade("dE/dw13 = 4(y-t)g′(z_3)a_1").status == "correct"
    for given in (G, functions):
        derivative = Formula("g(z)*(1+g(z))", variables=["z"], functions=given)
        answers = ("g'(z)", "g'(z) = g'(z)", "d/dz g(z)", "dg/dz", "g'(z) = g(z)", "g'(z) = g(z)+g(z)^2")
        assert [derivative.grade(answer).status for answer in answers] == ["wrong"] * 5 + ["correct"]


VECTORS = r"""
correct :: (w^T x - t) x :: (w'x - t)x :: (wᵀx − t)x :: (\mathbf{w}^\top \mathbf{x}_i - t_i)\mathbf{x}_i :: (w.T@x-t)*x
correct :: (w·x - t)x :: (<w,x> - t)x :: (dot(w,x) - t) x :: (w x - t) x :: (w*x - t)*x :: x (w^T x - t) :: (wTx-t)x
correct :: x x^T w - t x :: (x x^T) w - tx :: (w^T x - t) x^T :: w^T x x - t x :: x x·w - t x :: -(t - x^Tw)x
correct :: (\langle w, x\rangle - t) x :: (w^{T}x-t)x :: (w^t x - t)x :: (w.dot(x) - t) x :: g_i = (w^Txi - ti) xi
correct :: (w^T x - t) x if |w^T x - t| < 1 else x(x'w - t) :: (\vec{w}^{\intercal} \vec x^{(i)} - t^{(i)}) \bm{x}
wrong :: (t - w^T x) x :: w^T x - t :: (w^T x - t) w :: x^T x w - t x :: (w - t) x :: x x^T :: 0
review :: w x x - t x :: (w x^T - t) x
"""


def test_vectors():
    formula = Formula("(w^T x - t)*x", **HUBER)
    marks = [(status, answer, formula.grade(answer)) for status, answer in pairs(VECTORS)]
    assert [each for each in marks if each[2].status != each[0]] == []
    assert all(formula.grade(mark.read).full for _, _, mark in marks if mark.full)
    assert "should be a vector" in formula.grade("w^T x - t").feedback


def test_norms_and_entrywise_functions():
    norm = Formula("w^T w", vectors=["w"])
    assert all(norm.grade(answer).full for answer in ("||w||^2", "‖w‖²", r"\|w\|_2^2", "|w|^2", "norm(w)^2", "w^2"))
    assert norm.grade("||w||_1^2").status == "wrong"
    assert Formula("sign(w)", vectors=["w"]).grade("w/abs(w)").full
    assert Formula("0", vectors=["w"]).grade("0 w").full


def test_a_branch_is_judged_in_its_region_only():
    large = Formula("sign(w^T x - t)*x", where="abs(w^T x - t) >= 1", **HUBER)
    for answer in ("(w^T x - t)/|w^T x - t| x", "max(-1, min(1, w'x - t)) x", "sgn(w'x-t)x if |w'x-t| >= 1"):
        assert large.grade(answer).full, answer
    assert large.grade("sgn(w^T x - t) x otherwise").full
    assert large.grade("(w^T x - t) x").status == large.grade("x").status == "wrong"
    narrow = Formula("x", variables=["x"], where="abs(x - 7.3) < 0.001")
    assert (narrow.grade("min(x, 8)").status, narrow.grade("min(x, 7.3)").status) == ("correct", "wrong")


def test_positive_variables():
    assert Formula("sqrt(m^2)", variables=["m"], positive=["m"]).grade("m").full
    assert not Formula("sqrt(m^2)", variables=["m"]).grade("m").full


def test_updates_as_students_write_them():
    update = Formula("w - eta*(g + lambda*w)", variables=["eta", "lambda"], vectors=["w", "g", "G"])
    for answer in (
        r"\mathbf{w} \leftarrow \mathbf{w} - \eta_t (g_i + \lambda \mathbf{w})",
        "w_{t+1} = w_t - η_t(g_t + λw_t)",
        "w^{(t+1)} = (1-ηλ)w^{(t)} - ηg",
        "w_new = w_old - etag - etalambdaw_old",
        "w -= eta*(g + lambda*w)",
    ):
        assert update.grade(answer).full, answer
    assert update.grade("w - eta (G + lambda w)").status == "wrong"


def test_symbols_that_look_like_something_else():
    assert Formula("delta1/delta2", variables=["delta1", "delta2"]).grade("δ₁/δ₂").full
    spread = Formula("x/sigma^2", variables=["x", "sigma"])
    assert spread.grade("xσ^-2").full
    assert spread.value().at(x=2).tex() == r"\frac{2}{\sigma^{2}}"


def test_accents():
    formula = Formula("y_hat - y", variables=["y", "y_hat"])
    assert all(formula.grade(answer).full for answer in (r"\hat{y} - y", r"\hat y-y", "ŷ − y", "yhat - y"))


def test_follow_through():
    derivative = Formula("g(z)*(1+g(z))", variables=["z"], functions=G)

    def carried(answer):
        return derivative.carry(derivative.read(answer), {}, unrounded=False)

    slip = carried("g'(z) = g(z) - g(z)^2")
    later = Formula(f"4*(a3-t)*{slip.at(z='z3')}*a1", **NETWORK)
    assert later.grade("4(y-t)y(1-y)a1").full
    assert not later.grade("4(y-t)y(1+y)a1").full
    for answer in ("1", "0", "z", "g(z)", "-1/(1+e^-z)", "z-z+2", "g'(z)", "sqrt(-1-z^2)", "g(z)+g(z)^2"):
        assert carried(answer) == derivative.value() == Expression("g(z)*(1+g(z))"), answer


def test_a_carried_vector_formula_keeps_its_meaning():
    gradient = Formula("(w^T x - t)*x", **HUBER)
    slip = gradient.carry(gradient.read("x x·w + t x"), {}, unrounded=True)
    assert Formula(f"w - 2*{slip}", **HUBER).grade("w - 2(w'x + t)x").full
    assert Formula(slip, **HUBER).grade("(w'x + t)x").full


def test_substitution_is_simultaneous_and_bracketed():
    assert str(Expression("x^2 - y").at(x="y+1", y="x-1")) == "((y + 1)^2 - (x - 1))"
    assert Expression("w_13*z").at(w13=-2).text == "-2*z"
    assert Expression("a+b").tex(factor=True) == "(a + b)"


@pytest.mark.parametrize(
    ("text", "tex"),
    [
        ("w - eta*(g + lambda*w)", r"w - \eta (g + \lambda w)"),
        ("x + -2*y + (-3)*(-z)", "x - 2 y + 3 z"),
        ("((w13))*a_1/(2*m)", r"\frac{w_{13} a_1}{2 m}"),
        ("-exp(-z)/(1+exp(-z))^2", r"-\frac{e^{-z}}{(1 + e^{-z})^{2}}"),
        ("(1/2)^2*2*3", r"\left(\frac{1}{2}\right)^{2} \cdot 2 \cdot 3"),
        ("sign(w^T x - t)*x", r"\operatorname{sgn}(w^\top x - t) x"),
        ("1*y_hat*g'(z3)", r"\hat{y}\,g'(z_3)"),
        ("sqrt(|x|) + ||w||^2", r"\sqrt{\lvert x\rvert} + \lVert w\rVert^{2}"),
    ],
)
def test_latex(text, tex):
    assert Expression(text).tex() == tex


def test_the_rest_of_the_interface():
    formula = Formula("(w^T x - t)*x/m", variables=["t", "m"], vectors=["w", "x"], functions=G, label="$g =$")
    assert formula.show() == r"$\frac{(w^\top x - t) x}{m}$"
    assert formula.hint() == "You may use $t$, $m$, the function $g$ and the vectors $w$ and $x$."
    assert (formula.field().label, formula.field().symbols) == ("$g =$", ["w", "x", "t", "m", "g(z)"])
    stored = json.loads(json.dumps(formula.to_json()))
    assert stored.pop("kind") == "Formula"
    assert Formula(**stored) == formula
    assert formula.grade(formula.answer()).full


def test_slips_are_readable_and_wrong():
    formulas = [Formula(key, variables=["x", "y", "t"]) for key in dict(pairs(RIGHT))]
    for formula in [*formulas, Formula("x x^T w - t*x", **HUBER)]:
        for seed in range(3):
            assert formula.grade(slip := formula.slip(Random(seed))).status == "wrong", (formula.key, slip)


@pytest.mark.parametrize(
    "settings",
    [
        {"key": "x + q"},
        {"key": "x +"},
        {"variables": "x"},
        {"variables": ["x", "2y"]},
        {"equal": {"a": "b", "b": "a"}},
        {"functions": {"g": "x"}},
        {"functions": {"g(z)": "g(z)"}},
        {"positive": ["m"]},
        {"vectors": ["w"], "equal": {"v": "2*w"}},
    ],
)
def test_an_authors_error_is_a_value_error(settings):
    with pytest.raises(ValueError):
        Formula(**{"key": "x", "variables": ["x"]} | settings).show()


def test_the_example_in_the_docs_runs():
    page = (Path(__file__).parents[2] / "docs" / "formulas.md").read_text(encoding="utf-8")
    names = {}
    exec(page.split("```python")[1].split("```")[0], names)
    assert names["gradient"].grade("(y - t) x").status == "wrong"

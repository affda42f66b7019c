"""A network of three units with an unusual activation and error function."""

import math
from collections.abc import Callable
from functools import cache
from typing import Literal, NamedTuple, Self

from generator import Array, Dice, Figure, Question, Sheet, table
from graders import Expression, Formula, Mistake, Vector

ActivationName = Literal["negative", "mirrored", "doubled", "steep", "bipolar", "sunken"]
ErrorName = Literal["doubled", "tripled", "quartic", "halved-target", "scaled-output"]

BIAS_SIGN = Mistake("bias-sign", "The biases have the wrong sign. Read how this network uses them.", credit=0.25)
SIGMOID = Mistake("sigmoid-derivative", "This is the derivative of the standard sigmoid, which g is not.")
NO_SLOPE = Mistake("no-activation-slope", "The chain needs a factor g'(z) for each unit it passes.", credit=0.25)
NO_WEIGHT = Mistake("no-outer-weight", "The weight from the hidden unit to the output is missing.", credit=0.5)

STEP, FIRST_ROW, COLUMNS = 0.25, -2.5, 11


class Activation(NamedTuple):
    """`in_exponentials` and `in_g` are its derivative."""

    formula: str
    value: Callable[[float], float]
    in_exponentials: str
    in_g: str


ACTIVATIONS: dict[ActivationName, Activation] = {
    "negative": Activation("-1/(1+e^(-z))", lambda z: -1 / (1 + math.exp(-z)), "-e^(-z)/(1+e^(-z))^2", "g(z)*(1+g(z))"),
    "mirrored": Activation("1/(1+e^z)", lambda z: 1 / (1 + math.exp(z)), "-e^z/(1+e^z)^2", "g(z)*(g(z)-1)"),
    "doubled": Activation("2/(1+e^(-z))", lambda z: 2 / (1 + math.exp(-z)), "2*e^(-z)/(1+e^(-z))^2", "g(z)*(1-g(z)/2)"),
    "steep": Activation(
        "1/(1+e^(-2*z))", lambda z: 1 / (1 + math.exp(-2 * z)), "2*e^(-2*z)/(1+e^(-2*z))^2", "2*g(z)*(1-g(z))"
    ),
    "bipolar": Activation("2/(1+e^(-z))-1", lambda z: math.tanh(z / 2), "2*e^(-z)/(1+e^(-z))^2", "(1-g(z)^2)/2"),
    "sunken": Activation("-2/(1+e^z)", lambda z: -2 / (1 + math.exp(z)), "2*e^z/(1+e^z)^2", "-g(z)*(1+g(z)/2)"),
}
#: Each error function as printed, and its derivative with respect to y.
ERRORS: dict[ErrorName, tuple[str, str]] = {
    "doubled": (r"\frac{1}{2}(2y - 2t)^2", "4*(y-t)"),
    "tripled": (r"\frac{1}{3}(3t - 3y)^2", "6*(y-t)"),
    "quartic": (r"\frac{1}{2}(t - y)^4", "2*(y-t)^3"),
    "halved-target": (r"\frac{1}{2}(t - 2y)^2", "2*(2*y-t)"),
    "scaled-output": (r"\frac{1}{2}(3y - t)^2", "3*(3*y-t)"),
}
_PARAMETERS = ["w11", "w21", "b1", "w12", "w22", "b2", "w13", "w23", "b3"]


class SmallNetwork(Question):
    """A forward pass by table, the derivative of the activation, and two chain rules."""

    title = "A small neural network"

    activation: ActivationName
    error: ErrorName
    subtracts_bias: bool
    x: Array
    #: A row for each unit: its two weights, then its bias.
    units: Array
    #: The weights to differentiate by: from this hidden unit to the output, and from an input to a hidden unit.
    outer: Literal[1, 2]
    inner: Literal["11", "12", "21", "22"]

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        activation, subtracts = dice.choice(ACTIVATIONS), dice.chance()
        x, units = dice.array(2, -2, 2, 0.5, nonzero=True), dice.array((3, 3), -1.5, 1.5, 0.5, nonzero=True)
        for unit in units[:2]:
            # The bias takes the unit to a row of the table where the activation is not yet flat.
            weighted = float(unit[:2] @ x)
            biases = [b / 4 for b in range(-12, 13) if b and 0 < abs(weighted + b / 4) <= 2]
            dice.prefer(biases, "a hidden unit is saturated")
            unit[2] = dice.choice(biases) * (-1 if subtracts else 1)
        inner: Literal["11", "12", "21", "22"] = dice.choice(["11", "12", "21", "22"])
        return cls(activation, dice.choice(ERRORS), subtracts, x, units, 1 if dice.chance() else 2, inner)

    def _forward(self, sign: int, g: Callable[[float], float]) -> tuple[list[float], list[float]]:
        (x1, x2), (*hidden, (w1, w2, b)) = self.x.tolist(), self.units.tolist()
        z = [u * x1 + v * x2 + sign * bias for u, v, bias in hidden]
        z.append(w1 * g(z[0]) + w2 * g(z[1]) + sign * b)
        return z, [g(each) for each in z]

    def solve(self, s: Sheet) -> None:
        activation, sign = ACTIVATIONS[self.activation], "-" if self.subtracts_bias else "+"
        s.variant(f"{self.activation} activation")
        s.say(
            r"""Each unit $j$ of the network below weights its two inputs, **<<verb>>** its bias $b_j$ to get $z_j$, and
            puts out $a_j = g(z_j)$. For example, $z_1 = w_{11} x_1 + w_{21} x_2 <<sign>> b_1$. The network's output is
            $y = a_3$ and its target is $t$. Neither the activation nor the error function is the usual one:
            $$g(z) = <<g>>, \qquad E = <<e>>.$$""",
            verb="subtracts" if self.subtracts_bias else "adds",
            sign=sign,
            g=Expression(activation.formula),
            e=ERRORS[self.error][0],
        )
        s.say(_figure)
        s.say(lambda: table([self.units.ravel().tolist()], [f"${name[0]}_{{{name[1:]}}}$" for name in _PARAMETERS]))
        s.say("The activation takes these values:")
        s.say(lambda: table(*_half_of_table(self.activation, 0)))
        s.say(lambda: table(*_half_of_table(self.activation, 1)))
        self._forward_pass(s, activation.value, sign)

        formula = Formula(activation.in_g, ["z"], functions={"g(z)": activation.formula}, label="$g'(z)$", partial=True)
        slope = s.ask("Differentiate $g$ with respect to $z$.", formula, mistakes={SIGMOID: "g(z)*(1-g(z))"}, space=2)
        s.work(
            "By the chain rule $g'(z) = <<raw>>$. In terms of $g$ itself, that is $<<short>>$.",
            raw=Expression(activation.in_exponentials),
            short=Expression(activation.in_g),
        )
        self._chain_rules(s, slope, formula.value(), sign)

    def _forward_pass(self, s: Sheet, g: Callable[[float], float], sign: str) -> None:
        def nearest(z: float) -> float:
            return round(g(round(z / STEP) * STEP), 2)

        def interpolated(z: float) -> float:
            below = math.floor(z / STEP) * STEP
            return nearest(below) + (z - below) / STEP * (nearest(below + STEP) - nearest(below))

        way = -1 if self.subtracts_bias else 1
        z, a = self._forward(way, nearest)
        s.prefer(abs(z[2]) < 2.5 and len(set(a)) == 3 and all(a), "an output is flat, zero or repeated")
        s.prefer(abs(z[2] / STEP % 1 - 0.5) > 0.12, "two rows of the table are about equally near")
        between, exact = ([round(each, 3) for each in self._forward(way, route)[1]] for route in (interpolated, g))
        s.ask(
            """Compute $a_1$, $a_2$ and $a_3$ for the input $(x_1, x_2) = <<x|row>>$, with the weights and the values of
            $g$ in the tables. For a $z$ between two entries, take the nearest or interpolate.""",
            Vector(a, entries=["$a_1$", "$a_2$", "$a_3$"]),
            also=[between, exact],
            mistakes={BIAS_SIGN: self._forward(-way, nearest)[1]},
        )
        for j, inputs in enumerate([self.x, self.x, a[:2]]):
            s.work(
                r"$z_<<j + 1>> = <<dot(unit[:2], inputs)>> <<sign>> <<unit[2]>> = <<z>>$, so "
                r"$a_<<j + 1>> <<'=' if z == row else '\\approx'>> g(<<row>>) = <<a|fixed>>$.",
                j=j,
                unit=self.units[j],
                inputs=inputs,
                sign=sign,
                z=z[j],
                row=round(z[j] / STEP) * STEP,
                a=a[j],
            )
        s.work("Interpolating in the table, or using exact values of $g$, is right too.")

    def _chain_rules(self, s: Sheet, slope: Expression, true_slope: Expression, sign: str) -> None:
        activation, outer_error = ACTIVATIONS[self.activation], Expression(ERRORS[self.error][1])
        equal = {
            "z1": f"w11*x1 + w21*x2 {sign} b1",
            "z2": f"w12*x1 + w22*x2 {sign} b2",
            "z3": f"w13*a1 + w23*a2 {sign} b3",
            **{"a1": "g(z1)", "a2": "g(z2)", "a3": "g(z3)", "y": "a3"},
        }

        def derivative(weight: str, key: str) -> Formula:
            return Formula(
                key,
                ["t", "x1", "x2", *_PARAMETERS],
                functions={"g(z)": activation.formula, "g'(z)": activation.in_g},
                equal=equal,
                label=rf"$\partial E / \partial w_{{{weight}}}$",
                partial=True,
            )

        prompt = r"Find $\partial E / \partial w_{<<weight>>}$ as a formula. Keep the symbols: do not put in numbers."
        at_output, weight = slope.at(z="z3"), f"{self.outer}3"
        key, mistakes = f"{outer_error}*{at_output}*a{self.outer}", {NO_SLOPE: f"{outer_error}*a{self.outer}"}
        outer = derivative(weight, key)
        first = s.ask(prompt, outer, mistakes=mistakes, points=2, space=2, weight=weight)
        s.work(
            r"""The weight reaches $E$ through $z_3$ and $y$:
            $$\frac{\partial E}{\partial w_{<<outer>>3}} = \frac{\partial E}{\partial y} \cdot
            \frac{\partial y}{\partial z_3} \cdot \frac{\partial z_3}{\partial w_{<<outer>>3}},$$
            where $\partial E / \partial y = <<dE>>$, $\partial y / \partial z_3 = g'(z_3) = <<dy>>$ and
            $\partial z_3 / \partial w_{<<outer>>3} = a_<<outer>>$.""",
            dE=outer_error,
            dy=at_output,
        )
        i, j = self.inner
        at_hidden = slope.at(z=f"z{j}")
        delta = f"{outer_error}*{at_output}"
        key = f"{delta}*w{j}3*{at_hidden}*x{i}"
        mistakes = {NO_SLOPE: f"{delta}*w{j}3*x{i}", NO_WEIGHT: f"{delta}*{at_hidden}*x{i}"}
        also = []
        if first != outer.value() or slope != true_slope:
            # After a slip, the student goes on from their own last answer, with their own slope or with g' unexpanded.
            also = [f"{first}/a{self.outer}*w{j}3*{hidden}*x{i}" for hidden in (at_hidden, f"g'(z{j})")]
        inner = derivative(self.inner, key)
        s.ask(prompt, inner, also=also, mistakes=mistakes, points=2, space=2, weight=self.inner)
        s.work(
            r"""This weight reaches $z_3$ only through $z_<<j>>$ and $a_<<j>>$:
            $$\frac{\partial E}{\partial w_{<<inner>>}} = \frac{\partial E}{\partial y} \cdot
            \frac{\partial y}{\partial z_3} \cdot \frac{\partial z_3}{\partial a_<<j>>} \cdot
            \frac{\partial a_<<j>>}{\partial z_<<j>>} \cdot \frac{\partial z_<<j>>}{\partial w_{<<inner>>}}.$$
            The first two factors are as before. The others are $w_{<<j>>3}$, $g'(z_<<j>>) = <<da>>$ and $x_<<i>>$.""",
            i=i,
            j=j,
            da=at_hidden,
        )


@cache
def _half_of_table(activation: ActivationName, half: int) -> tuple[list[list[str]], list[str]]:
    g, zs = ACTIVATIONS[activation].value, [FIRST_ROW + STEP * (half * COLUMNS + i) for i in range(COLUMNS)]
    return [["$g(z)$", *(f"${round(g(z), 2) + 0:.2f}$" for z in zs)]], ["$z$", *(f"${z:g}$" for z in zs)]


@cache
def _figure() -> Figure:
    figure = Figure(9.4, 3.4)
    heights, output = {1: 2.6, 2: 0.8}, (7, 1.7)
    for j, height in heights.items():
        side: Literal["above", "below"] = "above" if j == 1 else "below"
        figure.node((0.5, height), f"$x_{j}$", fill=0.9)
        figure.node((4, height), f"$a_{j}$")
        figure.label((4, height + (0.32 if j == 1 else -0.32)), f"$b_{j}$", side, small=True)
        for end in heights.values():
            figure.arrow((0.5, height), (4, end))
        figure.label((2.25, height), f"$w_{{{j}{j}}}$", side, small=True)
        figure.label((1.15, 1.7 + (0.22 if j == 1 else -0.22)), f"$w_{{{j}{3 - j}}}$", small=True)
        figure.arrow((4, height), output)
        figure.label((5.6, (height + output[1]) / 2), f"$w_{{{j}3}}$", side, small=True)
    figure.node(output, "$a_3$")
    figure.label((7, 2.02), "$b_3$", "above", small=True)
    figure.arrow(output, (8.9, 1.7))
    figure.label((8.8, 1.7), "$y$")
    return figure

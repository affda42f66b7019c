"""Gradient descent on a linear model."""

from typing import Annotated, Self

from msgspec import Meta

from generator import Array, Dice, Question, Sheet, table
from graders import Group, Mistake, Number, Vector

NO_BIAS = Mistake("no-bias", "The bias b is missing from the predictions.", credit=0.25)
NO_MEAN = Mistake("sum-for-mean", "This is the sum of the squared errors; divide it by n.", credit=0.5)
NO_FACTOR = Mistake("no-factor", "The factor 2/n is missing from the gradient.", credit=0.5)
NO_TWO = Mistake("no-two", "The factor 2 from differentiating the square is missing.", credit=0.5)
FLIPPED = Mistake("flipped-residual", "The sign is wrong: the gradient has prediction minus target.", credit=0.5)
UPHILL = Mistake("uphill", "This step adds the gradient. Descent subtracts it.", credit=0.25)


class GradientStep(Question):
    """One step of gradient descent on the mean squared error of a linear model."""

    title = "A step of gradient descent"

    X: Array
    y: Array
    w: Array
    b: float
    eta: float

    @classmethod
    def draw(cls, dice: Dice, features: Annotated[int, Meta(ge=2, le=6)] = 3) -> Self:
        # With four points 2/n is a half: it shows when it is left out, and every number stays short.
        X = dice.array((4, features), -2, 3, nonzero=True)
        for row in X:
            row[dice.integer(0, features - 1)] = 0
        w, b = dice.array(features, -3, 3, 0.5, nonzero=True), dice.integer(-2, 2, nonzero=True)
        residuals = dice.array(4, -3, 3, nonzero=True)
        dice.prefer(len({tuple(row) for row in X}) == 4, "two points are the same")
        return cls(X, X @ w + b - residuals, w, b, dice.choice([0.1, 0.2]))

    def solve(self, s: Sheet) -> None:
        X, y, w, b, n = self.X, self.y, self.w, self.b, len(self.y)
        s.say(r"A linear model predicts $\hat y = w^\top x + b$, with $w = <<w|row>>$ and $b = <<b>>$. It trains on:")
        s.say(lambda: table([(i + 1, tuple(X[i]), y[i]) for i in range(n)], ["$i$", "$x_i$", "$y_i$"]))

        names = [rf"$\hat y_{{{i + 1}}}$" for i in range(n)]
        predicted = s.ask("Predict every point.", Vector(X @ w + b, entries=names), mistakes={NO_BIAS: X @ w})
        for i in range(n):
            s.work(r"$\hat y_{<<i + 1>>} = <<dot(w, X[i])>> + <<b>> = <<p>>$", i=i, p=predicted[i])

        e = predicted - y
        prompt = r"Compute the mean squared error $E = \frac{1}{n} \sum_i (\hat y_i - y_i)^2$."
        error = s.ask(prompt, Number(e @ e / n, label="$E$"), mistakes={NO_MEAN: e @ e}, space=1.5)
        s.work(r"The residuals $e_i = \hat y_i - y_i$ are $<<e|row>>$, so", e=e)
        s.work(
            r"$$E = \frac{<% for r in e %><% if not loop.first %> + <% endif %><<r>>^2<% endfor %>}{<<n>>}"
            r" = \frac{<<(e * e)|terms>>}{<<n>>} = <<error>>$$",
            e=e,
            n=n,
            error=error,
        )

        def gradient(factor: float) -> dict[str, Array | float]:
            return {"w": factor * X.T @ e, "b": factor * e.sum()}

        true = gradient(2 / n)
        s.prefer(e.sum() and (X.T @ e).all(), "the gradient has a zero")
        d = s.ask(
            "Compute the gradient of $E$ with respect to $w$ and $b$.",
            Group(
                {
                    "w": Vector(true["w"], label=r"$\nabla_w E$"),
                    "b": Number(true["b"], label=r"$\partial E / \partial b$"),
                }
            ),
            mistakes={NO_FACTOR: gradient(1), NO_TWO: gradient(1 / n), FLIPPED: gradient(-2 / n)},
            points=2,
            space=3.5,
        )
        s.work(
            r"""As $e_i = w^\top x_i + b - y_i$ has $\nabla_w e_i = x_i$ and $\partial e_i / \partial b = 1$, the
            chain rule gives $\nabla_w e_i^2 = 2 e_i x_i$ and $\partial e_i^2 / \partial b = 2 e_i$. So
            $$\nabla_w E = \frac{2}{n} \sum_i e_i x_i = \frac{2}{<<n>>} \left(
            <% for i in range(n) %><% if i %> + <% endif %><<e[i]>> <<X[i]>><% endfor %> \right)
            = \frac{2}{<<n>>} <<total>> = <<d.w>>$$
            $$\frac{\partial E}{\partial b} = \frac{2}{n} \sum_i e_i = \frac{2}{<<n>>} (<<e|terms>>) = <<d.b>>$$""",
            n=n,
            e=e,
            d=d,
            total=X.T @ e,
        )

        dw, db = self.eta * d["w"], self.eta * d["b"]
        new = s.ask(
            r"Take one step of gradient descent with the learning rate $\eta = <<eta>>$.",
            Group({"w": Vector(w - dw, label="new $w$"), "b": Number(b - db, label="new $b$")}),
            mistakes={UPHILL: {"w": w + dw, "b": b + db}},
        )
        s.work(r"$$w - \eta \nabla_w E = <<w>> - <<eta>> <<d.w>> = <<new.w>>$$", d=d, new=new)
        s.work(r"$$b - \eta \frac{\partial E}{\partial b} = <<b>> - <<eta>> \cdot <<d.b>> = <<new.b>>$$", d=d, new=new)

"""A convolution, a ReLU and pooling, worked by hand on a small image."""

from typing import Literal, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from generator import Array, Dice, Figure, Question, Sheet
from graders import Matrix, Mistake, Vector

FLIPPED = Mistake("flipped-kernel", "The kernel was flipped. The paper asks for it as it is printed.", credit=0.5)
NO_BIAS = Mistake("no-bias", "The bias is missing from every entry.", credit=0.5)
OTHER_POOLING = Mistake("other-pooling", "This mixes up max pooling and average pooling.", credit=0.25)
SUMMED = Mistake("summed-window", "These are the sums of the windows.", credit=0.25)
STRIDE_ONE = Mistake("stride-one", "The kernel moved one pixel at a time; the stride is 2.", credit=0.25)

_CELL = 0.65


def _windows(image: Array) -> Array:
    return sliding_window_view(image, (2, 2))


def _correlated(image: Array, kernel: Array) -> Array:
    sums: Array = (_windows(image) * kernel).sum(axis=(2, 3))
    return sums


class ConvolutionPooling(Question):
    """A feature map, ReLU and pooling by hand, then the same kernel with padding and a stride."""

    title = "Convolution and pooling"

    image: Array
    kernel: Array
    bias: float
    pooling: Literal["max", "average"]

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        kernel = np.reshape(dice.shuffled([dice.integer(-2, -1), -1, 1, 2]), (2, 2))
        pooling: Literal["max", "average"] = "max" if dice.chance() else "average"
        return cls(dice.array((4, 4), 0, 3), kernel, dice.integer(-1, 2, nonzero=True), pooling)

    def solve(self, s: Sheet) -> None:
        image, kernel, bias = self.image, self.kernel, self.bias
        s.say(
            r"""A convolutional layer has one $2 \times 2$ kernel and the bias $b = <<bias>>$. As is usual in deep
            learning, the kernel is laid on the image as it is printed, without flipping."""
        )
        s.say(self._figure)

        sums = _correlated(image, kernel)
        Z = s.ask(
            "Compute the feature map $Z$ with stride 1 and no padding, before any activation.",
            Matrix(sums + bias, label="$Z$"),
            mistakes={FLIPPED: _correlated(image, kernel[::-1, ::-1]) + bias, NO_BIAS: sums},
            points=3,
            space=3.5,
        )
        s.work("Multiply each window of the image by the kernel, entry by entry, then add up and add the bias.")
        for i, j in np.ndindex(Z.shape):
            self._work_window(s, f"Z_{{{i + 1}{j + 1}}}", image[i : i + 2, j : j + 2], Z[i, j])

        s.variant(f"{self.pooling} pooling")
        active = np.maximum(Z, 0)
        windows = _windows(active)
        largest, mean = windows.max(axis=(2, 3)), windows.mean(axis=(2, 3))
        key, other = (largest, mean) if self.pooling == "max" else (mean, largest)
        s.prefer(Z.min() < 0 and len(set(key.flat)) > 1 and key.all(), "the ReLU or the pooling has little to do")
        P = s.ask(
            r"Apply a ReLU to $Z$, and then <<pooling>> pooling with a $2 \times 2$ window, stride 1 and no padding.",
            Matrix(key, label="$P$"),
            mistakes={OTHER_POOLING: other, SUMMED: 4 * mean},
            points=2,
            space=2,
        )
        s.work(r"$$\operatorname{ReLU}(Z) = <<active>>$$", active=active)
        for i, j in np.ndindex(P.shape):
            pooled = r"\max <<w|row>>" if self.pooling == "max" else "(<<w|terms>>) / 4"
            s.work(f"$P_{{{i + 1}{j + 1}}} = {pooled} = <<p>>$", w=windows[i, j].ravel(), p=P[i, j])

        s.variant("")
        padded = np.pad(image, 1)
        row = _correlated(padded, kernel)[2, ::2] + bias
        # A window clear of the border was already worked out for Z, and a student may copy it from there.
        inner = Z[1, 1::2]
        row[1 : 1 + len(inner)] = inner
        strided = s.ask(
            """Now the image gets a border of zeros, one pixel wide on every side, and the layer uses stride 2,
            starting in the top left corner. Compute the second row of the new feature map, before any activation.""",
            Vector(row, label="row 2"),
            mistakes={
                STRIDE_ONE: _correlated(padded, kernel)[1, :3] + bias,
                FLIPPED: _correlated(padded, kernel[::-1, ::-1])[2, ::2] + bias,
                NO_BIAS: _correlated(padded, kernel)[2, ::2],
            },
            points=2,
        )
        s.work("Its windows lie on rows 3 and 4 of the padded image, which are $<<rows>>$.", rows=padded[2:4])
        for j, entry in enumerate(strided):
            self._work_window(s, f"Z'_{{2{j + 1}}}", padded[2:4, 2 * j : 2 * j + 2], entry)

    def _work_window(self, s: Sheet, name: str, window: Array, entry: float) -> None:
        s.work("$<<name>> = <<dot(kernel.flat, window.flat)>> + <<bias>> = <<z>>$", name=name, window=window, z=entry)

    def _figure(self) -> Figure:
        figure = Figure(8 * _CELL, 4 * _CELL + 0.6)
        for name, grid, left, top in (("Image", self.image, 0, 4), ("Kernel", self.kernel, 6, 3)):
            figure.label(((left + len(grid) / 2) * _CELL, top * _CELL), name, "above")
            for (i, j), value in np.ndenumerate(grid):
                x, y = (left + j) * _CELL, (top - i) * _CELL
                figure.box((x, y - _CELL), (x + _CELL, y), value)
        return figure

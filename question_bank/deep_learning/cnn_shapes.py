"""The shapes and the parameters of a small convolutional network."""

from typing import Any, Self

from msgspec import Struct

from generator import Array, Dice, Question, Sheet, table
from graders import Mistake, Number, Vector

ONE_SIDE = Mistake("padding-once", "The padding is counted once; it is added on both sides.", credit=0.5)
# Padding one side only often gives the same shape, so this feedback names both causes.
NO_PLUS_ONE = Mistake("no-plus-one", "Each side is 1 short. Pad both ends, and add 1 for the first position.", 0.5)
POOLED_CHANNELS = Mistake("pooled-channels", "Pooling works on each channel alone and keeps their number.", credit=0.5)
NO_BIASES = Mistake("no-biases", "The biases are missing from the count.", credit=0.5)
NO_DEPTH = Mistake("no-input-channels", "A filter has a kernel for every channel of its input.", credit=0.25)

_AXES = ["height", "width", "channels"]


class Convolution(Struct):
    filters: int
    kernel: int
    stride: int
    padding: int

    def describe(self) -> str:
        size = rf"${self.kernel} \times {self.kernel}$"
        return f"{self.filters} filters of size {size}, stride {self.stride}, padding {self.padding}"

    def side(self, side: Any) -> Any:
        return (side + 2 * self.padding - self.kernel) // self.stride + 1


class CnnShapes(Question):
    """The output shape of each layer of a small CNN, and its numbers of parameters."""

    title = "Shapes and parameters of a CNN"

    height: int
    width: int
    channels: int
    first: Convolution
    second: Convolution
    classes: int

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        height, width = dice.sample(range(24, 49, 4), 2)
        strides = dice.shuffled([1, 2])
        first = Convolution(dice.choice([4, 6, 8, 10]), dice.choice([5, 7]), strides[0], dice.integer(1, 2))
        second = Convolution(dice.choice([12, 16, 20]), 3, strides[1], dice.integer(0, 1))
        return cls(height, width, dice.choice([2, 3, 4]), first, second, dice.choice([3, 4, 5, 10]))

    def solve(self, s: Sheet) -> None:
        first, second, classes = self.first, self.second, self.classes
        s.say(
            """A network takes images of height <<height>> and width <<width>>, with <<channels>> channels. Padding is
            the number of zeros added on each of the four sides. A window that does not fit is left out, so sizes are
            rounded down. Every filter spans all channels of its input. Every filter and every output unit has
            one bias."""
        )
        layers = [
            (1, "Convolution, ReLU", first.describe()),
            (2, "Max pooling", r"window $2 \times 2$, stride 2, no padding"),
            (3, "Convolution, ReLU", second.describe()),
            (4, "Flatten, fully connected", f"{classes} output units"),
        ]
        s.say(lambda: table(layers, ["Layer", "Kind", "Settings"]))

        one = _ask_shape(s, 1, first, self.height, self.width)
        height, width, depth = one
        two = s.ask(
            "Give the shape of the output of layer 2.",
            Vector([height // 2, width // 2, depth], entries=_AXES, places=0),
            mistakes={POOLED_CHANNELS: one // 2},
            space=1,
        )
        s.work(
            r"""Pooling halves the height and the width and keeps the channels: $\lfloor <<one[0]>> / 2 \rfloor =
            <<two[0]>>$ and $\lfloor <<one[1]>> / 2 \rfloor = <<two[1]>>$.""",
            one=one,
            two=two,
        )
        three = _ask_shape(s, 3, second, *two[:2])

        def counted(depths: tuple[float, float], bias: int = 1) -> list[float]:
            return [(c.kernel**2 * d + bias) * c.filters for c, d in zip((first, second), depths, strict=True)]

        depths = (self.channels, two[2])
        counts = s.ask(
            "How many parameters does each convolutional layer have?",
            Vector(counted(depths), entries=["layer 1", "layer 3"], places=0),
            mistakes={NO_BIASES: counted(depths, 0), NO_DEPTH: counted((1, 1))},
            points=2,
            space=2,
        )
        s.work("A filter has a kernel for each input channel and one bias, whatever the size of the image.")
        for number, layer, depth, count in zip((1, 3), (first, second), depths, counts, strict=True):
            s.work(
                r"Layer <<number>>: $(<<[c.kernel, c.kernel, depth]|factors>> + 1) \cdot <<c.filters>> = <<count>>$",
                number=number,
                c=layer,
                depth=depth,
                count=count,
            )

        inputs = three.prod()
        dense = s.ask(
            "How many parameters does layer 4 have?",
            Number((inputs + 1) * classes, places=0),
            mistakes={NO_BIASES: inputs * classes},
            space=1.5,
        )
        s.work(
            r"It has $<<three|factors>> = <<n>>$ inputs, so $(<<n>> + 1) \cdot <<classes>> = <<dense>>$ parameters.",
            three=three,
            n=inputs,
            dense=dense,
        )


def _ask_shape(s: Sheet, number: int, layer: Convolution, height: float, width: float) -> Array:
    def shape(fewer_zeros: int = 0, fewer_places: int = 0) -> list[float]:
        return [*(layer.side(side - fewer_zeros) - fewer_places for side in (height, width)), layer.filters]

    mistakes = {NO_PLUS_ONE: shape(fewer_places=1), ONE_SIDE: shape(fewer_zeros=layer.padding)}
    output: Array = s.ask(
        "Give the shape of the output of layer <<number>>.",
        Vector(shape(), entries=_AXES, places=0),
        mistakes={mistake: wrong for mistake, wrong in mistakes.items() if wrong != shape()},
        space=1.5,
        number=number,
    )
    s.work(
        r"""With padding $p$, kernel size $k$ and stride $s$, a side $n$ becomes $\lfloor (n + 2p - k) / s \rfloor + 1$.
        Each filter gives one channel.
        $$<% for n, new in sides %><% if not loop.first %> \qquad <% endif %>\left\lfloor
        \frac{<<n>> + 2 \cdot <<c.padding>> - <<c.kernel>>}{<<c.stride>>} \right\rfloor + 1 = <<new>><% endfor %>$$""",
        sides=[(height, output[0]), (width, output[1])],
        c=layer,
    )
    return output

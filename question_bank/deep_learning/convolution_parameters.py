"""Counting the parameters of a convolution."""

from typing import Literal, Self, get_args

from generator import Dice, Question, Sheet
from graders import Mistake, Number

Kind = Literal["filter", "layer", "depthwise", "second", "normalised"]

NO_BIAS = Mistake("no-bias", "The biases are missing from the count.")
NO_DEPTH = Mistake("no-depth", "A filter has weights for every channel of its input.")
FULL_DEPTH = Mistake("full-depth", "A depthwise filter sees one channel only.")
FIRST_DEPTH = Mistake("first-depth", "The second layer's input has one channel for each filter of the first layer.")
ONE_EACH = Mistake("one-per-channel", "Batch normalisation learns two numbers for each channel: a scale and a shift.")
NO_NORMALISATION = Mistake("no-normalisation", "The scales and shifts of batch normalisation are missing.")

_INPUT = r"An input of size $<<size>> \times <<size>> \times <<channels>>$ (height, width, channels)"
_KERNEL = r"$<<kernel>> \times <<kernel>>$"
_SHARED = "The same weights serve at every position, so height and width do not matter."


class ConvolutionParameters(Question):
    """Count the parameters of a convolutional filter or layer."""

    title = "Parameters of a convolution"

    kind: Kind
    size: int
    channels: int
    kernel: int
    filters: int = 1

    @classmethod
    def draw(cls, dice: Dice) -> Self:
        kind: Kind = dice.choice(get_args(Kind))
        size = dice.choice([28, 32, 48, 64, 96, 128])
        if kind in ("filter", "depthwise"):
            return cls(kind, size, dice.choice([6, 8, 12, 16, 20, 24, 32, 40]), dice.choice([3, 5]))
        return cls(kind, size, dice.choice([3, 4, 6, 8]), dice.choice([3, 5]), dice.choice([5, 10, 20]))

    def solve(self, s: Sheet) -> None:
        area, channels, filters = self.kernel**2, self.channels, self.filters
        weights = area * channels
        s.variant(self.kind)
        if self.kind == "filter":
            prompt = f"""{_INPUT} meets a single {_KERNEL} convolution filter. How many parameters does that filter
                have, its bias included?"""
            count, mistakes = weights + 1, {NO_BIAS: weights, NO_DEPTH: area + 1}
            why, sum_ = "The filter spans all channels and has one bias", r"<<kernel>>^2 \cdot <<channels>> + 1"
        elif self.kind == "layer":
            prompt = f"""{_INPUT} enters a convolutional layer with <<filters>> filters of size {_KERNEL} and stride 2.
                How many parameters does the layer have, with one bias for each filter?"""
            count, mistakes = filters * (weights + 1), {NO_BIAS: filters * weights, NO_DEPTH: filters * (area + 1)}
            why = "Nor does the stride. Each filter spans all channels and has one bias"
            sum_ = r"<<filters>> \cdot (<<kernel>>^2 \cdot <<channels>> + 1)"
        elif self.kind == "depthwise":
            prompt = f"""{_INPUT} enters a depthwise convolution: each channel is convolved on its own, with its own
                {_KERNEL} filter. How many parameters does the layer have, with one bias for each filter?"""
            count, mistakes = weights + channels, {NO_BIAS: weights, FULL_DEPTH: channels * (weights + 1)}
            why, sum_ = "Each channel has one flat filter and one bias", r"<<channels>> \cdot (<<kernel>>^2 + 1)"
        elif self.kind == "second":
            prompt = f"""{_INPUT} passes through a convolutional layer with <<filters>> filters, then through max
                pooling, and then meets a single {_KERNEL} filter. How many parameters does that last filter have, its
                bias included?"""
            count, mistakes = area * filters + 1, {NO_BIAS: area * filters, FIRST_DEPTH: weights + 1}
            why = "The first layer gives <<filters>> channels, pooling keeps them, and the last filter spans them all"
            sum_ = r"<<kernel>>^2 \cdot <<filters>> + 1"
        else:
            prompt = f"""{_INPUT} enters a convolutional layer with <<filters>> filters of size {_KERNEL} and no biases.
                Batch normalisation follows, which learns a scale and a shift for each channel. How many learnt
                parameters do the two have together?"""
            count = filters * (weights + 2)
            mistakes = {ONE_EACH: count - filters, NO_NORMALISATION: filters * weights, NO_DEPTH: filters * (area + 2)}
            why = "Each filter spans all input channels, and its output channel gets a scale and a shift"
            sum_ = r"<<filters>> \cdot (<<kernel>>^2 \cdot <<channels>> + 2)"
        s.ask(prompt, Number(count, places=0), mistakes=mistakes, space=1)
        s.work(f"{_SHARED} {why}: ${sum_} = <<count>>$.", count=count)

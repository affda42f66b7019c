"""What a parsed formula means, along one route through its forks."""

from itertools import groupby

from graders.errors import Unreadable
from graders.formulas.forks import Doubt, Route
from graders.formulas.functions import ARGUMENTS, INVERSES
from graders.formulas.symbols import Symbols
from graders.formulas.tokens import Phrase
from graders.formulas.tree import ONE, TWO, E, Tree, call, node
from graders.formulas.vectors import Shape, multiply, shape_of

MAX_DEPTH = 100

_LEAVES = ("number", "variable", "constant")


class Reader:
    def __init__(self, symbols: Symbols, route: Route) -> None:
        self.symbols = symbols
        self.route = route
        self.depth = 0

    def read(self, phrase: Phrase) -> Tree:
        while len(phrase.parts) == 1 and phrase.kind in ("sum", "group"):
            phrase = phrase.parts[0]
        if not phrase.parts:
            return self._leaf(phrase)
        depth = self.depth
        self._descend()
        tree: Tree = getattr(self, f"_{phrase.kind}")(*phrase.parts)
        self.depth = depth
        return tree if phrase.kind != "signed" or phrase.text == "+" else node("minus", tree)

    def _leaf(self, phrase: Phrase) -> Tree:
        if phrase.text == "pi" and "p" in self.symbols.own and self.route.turns_off(Doubt.REMOTE):
            return Tree("variable", "p")
        return Tree(phrase.kind, phrase.text)

    def _descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Unreadable(f"The formula is nested more than {MAX_DEPTH} deep.")

    def _shape(self, tree: Tree) -> Shape:
        return shape_of(tree, self.symbols.vectors)

    def _signed(self, phrase: Phrase) -> Tree:
        return self.read(phrase)

    def _group(self, *_: Phrase) -> Tree:
        raise Unreadable("The answer holds a list where one formula is expected.")

    def _cases(self, *phrases: Phrase) -> Tree:
        return node("cases", *map(self.read, phrases))

    def _frac(self, above: Phrase, below: Phrase) -> Tree:
        return node("fraction", self.read(above), self.read(below))

    def _test(self, *phrases: Phrase) -> Tree:
        chain = list(phrases)
        while chain[0].kind == "test":
            chain[:1] = chain[0].parts
        return self._connect(chain, ("or", "and"))

    def _connect(self, chain: list[Phrase], words: tuple[str, ...]) -> Tree:
        if words:
            runs = groupby(chain, lambda phrase: phrase.kind == "relation" and phrase.text == words[0])
            word, tests = words[0], [self._connect(list(run), words[1:]) for is_word, run in runs if not is_word]
        elif len(chain) == 1:
            raise Unreadable("The answer offers more than one formula.")
        else:
            values = [self.read(phrase) for phrase in chain[::2]]
            word, tests = "and", [Tree("test", s.text, (*values[at : at + 2],)) for at, s in enumerate(chain[1::2])]
        return tests[0] if len(tests) == 1 else Tree("test", word, tuple(tests))

    def _sum(self, *phrases: Phrase) -> Tree:
        terms, sign = [], "+"
        for phrase in phrases:
            if phrase.kind == "sign":
                sign = phrase.text
            else:
                terms.append(self.read(phrase) if sign == "+" else node("minus", self.read(phrase)))
        return terms[0] if len(terms) == 1 else node("sum", *terms)

    def _product(self, *phrases: Phrase) -> Tree:
        rest = list(reversed(phrases))
        factors: list[Tree] = []
        dotted: set[int] = set()
        while rest:
            operator = rest.pop().text if rest[-1].kind == "operator" else ""
            factor = self._factor(rest)
            if operator == "/":
                self._descend()
                above = multiply(factors, dotted, self.symbols.vectors, self.route)
                factors, dotted = [node("fraction", above, self._denominator(factor, rest))], set()
            else:
                if operator in ("·", "@"):
                    dotted.add(len(factors))
                factors.append(factor)
        return multiply(factors, dotted, self.symbols.vectors, self.route)

    def _denominator(self, first: Tree, rest: list[Phrase]) -> Tree:
        if not rest or rest[-1].kind == "operator":
            return first
        doubt = Doubt.REMOTE if rest[-1].spaced else Doubt.EVEN if _is_simple(rest[-1]) else Doubt.POSSIBLE
        factors = [first]
        if self.route.turns_off(doubt):
            while rest and rest[-1].kind != "operator" and (doubt is Doubt.REMOTE or not rest[-1].spaced):
                factors.append(self._factor(rest))
        return multiply(factors, set(), self.symbols.vectors, self.route)

    def _factor(self, rest: list[Phrase]) -> Tree:
        """The next factor. An exponent or an argument without brackets may take in what follows it."""
        phrase = rest.pop()
        if not phrase.parts:
            if rest and phrase.kind == "variable" and _is_argument(rest[-1]) and self.route.turns_off(Doubt.REMOTE):
                rest.pop()
            return self._leaf(phrase)
        if not rest or phrase.kind not in ("power", "apply") or _innermost(phrase.parts[1]).kind not in _LEAVES:
            return self.read(phrase)
        taken = [phrase.parts[1]]
        is_function = phrase.kind == "apply" and _function(phrase.parts[0]).text not in ("sqrt", "cbrt", "root")
        if _joins(rest) and self.route.turns_off(Doubt.REMOTE if is_function else Doubt.POSSIBLE) != is_function:
            while _joins(rest):
                taken.append(rest.pop())
        if is_function and rest:
            if _is_simple(rest[-1]) and self.route.turns_off(Doubt.REMOTE):
                while rest and _is_simple(rest[-1]):
                    taken.append(rest.pop())
            elif rest[-1].text == "/" and not rest[-1].spaced and self.route.turns_off(Doubt.POSSIBLE):
                taken += [rest.pop(), rest.pop()]
        if len(taken) > 1:
            phrase = Phrase(phrase.kind, "", phrase.spaced, [phrase.parts[0], Phrase("product", "", False, taken)])
        return self.read(phrase)

    def _power(self, base: Phrase, exponent: Phrase) -> Tree:
        return self._raised(self.read(base), self.read(exponent))

    def _raised(self, base: Tree, exponent: Tree) -> Tree:
        if self._shape(base) in (Shape.ROW, Shape.COLUMN):
            if exponent.kind == "variable" and exponent.name in ("t", "T"):
                return node("transpose", base)
            if exponent == TWO and not self.route.turns_off(Doubt.POSSIBLE):
                return node("dot", base, base)
        return node("power", base, exponent)

    def _transpose(self, phrase: Phrase, sign: Phrase) -> Tree:
        return self._transposed(self.read(phrase), sign.text)

    def _transposed(self, tree: Tree, sign: str) -> Tree:
        shape = self._shape(tree)
        if shape is Shape.MATRIX:
            raise Unreadable("The formula transposes a matrix, which cannot be checked.")
        if shape or self.symbols.free:
            return node("transpose", tree)
        if sign == "'" or tree.kind in ("number", "constant"):
            raise Unreadable(f"The {sign} follows something that is not a vector.")
        return tree

    def _bars(self, phrase: Phrase, order: Phrase | None = None) -> Tree:
        if len(phrase.parts) == 1 and phrase.kind == "sum":
            phrase = phrase.parts[0]
        double = phrase.kind == "bars" and len(phrase.parts) == 1
        inside = self.read(phrase.parts[0] if double else phrase)
        norm = {ONE: "norm1", TWO: "norm"}.get(self.read(order.parts[0]) if order else TWO)
        if not norm:
            raise Unreadable("Only the 1-norm and the 2-norm can be checked.")
        if self._shape(inside):
            return call(norm if double or order or not self.route.turns_off(Doubt.POSSIBLE) else "abs", inside)
        return call(norm if double and self.symbols.free else "abs", inside)

    def _apply(self, head: Phrase, operand: Phrase) -> Tree:
        # In sin(x)^2 and g(z)^T the brackets belong to the function, and the rest applies to its value.
        if operand.kind == "power" and _innermost(operand).kind == "group" and operand.parts[0].kind != "signed":
            return self._raised(self._apply(head, operand.parts[0]), self.read(operand.parts[1]))
        if operand.kind == "transpose" and operand.parts[0].kind == "group":
            return self._transposed(self._apply(head, operand.parts[0]), operand.parts[1].text)
        if operand.kind == "power" and not head.parts and self.route.turns_off(Doubt.REMOTE):  # tanh x^2
            return self._raised(self._apply(head, operand.parts[0]), self.read(operand.parts[1]))
        function = _function(head)
        scripts = {script.kind: script.parts for script in head.parts}
        base, exponent = scripts.get("base", []), scripts.get("exponent")
        if function.kind == "given" and operand.kind != "group":
            raise Unreadable(f"The function {function.text} needs its argument in brackets.")
        arguments = [*map(self.read, operand.parts if operand.kind == "group" else [operand]), *map(self.read, base)]
        name = function.text
        if not exponent:
            return self._call(function.kind, name, arguments)
        power = self.read(exponent[-1])
        power = node("minus", power) if exponent[0].text == "-" else power
        if power != node("minus", ONE):
            return node("power", self._call(function.kind, name, arguments), power)
        if function.kind == "given" or name not in INVERSES:
            raise Unreadable(f"{name}^-1 may be an inverse or a reciprocal.")
        return self._call("call", INVERSES[name], arguments)

    def _call(self, kind: str, name: str, arguments: list[Tree]) -> Tree:
        if name.endswith("'") and name not in self.symbols.functions and not self.symbols.free:
            raise Unreadable(f"The derivative {name} is not worked out.")
        least, most = ARGUMENTS.get(name, (1, 1)) if kind == "call" else (self.symbols.functions.get(name, 0),) * 2
        if most and not least <= len(arguments) <= most:
            raise Unreadable(f"The function {name} cannot take {len(arguments)} argument(s).")
        if kind == "call" and name == "pow":
            return self._raised(*arguments)
        if kind == "call" and name == "clip":
            return call("min", call("max", *arguments[:2]), arguments[2])
        if kind == "call" and name == "transpose":
            return self._transposed(arguments[0], "T")
        if kind == "call" and name == "dot":
            if self.symbols.free or all(self._shape(part) in (Shape.ROW, Shape.COLUMN) for part in arguments):
                return node("dot", *arguments)
            return multiply(arguments, set(), self.symbols.vectors, self.route)
        return call("ln", arguments[0]) if name == "log" and arguments[1:] == [E] else Tree(kind, name, (*arguments,))


def _function(head: Phrase) -> Phrase:
    return head.parts[0] if head.parts else head


def _innermost(phrase: Phrase) -> Phrase:
    """What a phrase starts with, past its sign: the x of -x^2."""
    while phrase.kind in ("signed", "power", "transpose"):
        phrase = phrase.parts[0]
    return phrase


def _is_simple(phrase: Phrase) -> bool:
    return _innermost(phrase).kind in _LEAVES


def _is_argument(phrase: Phrase) -> bool:
    """Whether it is one variable in brackets: the (t) of w(t) may be a step, and no factor."""
    if phrase.kind != "group" or phrase.spaced or len(phrase.parts) != 1:
        return False
    return [part.kind for part in phrase.parts[0].parts] == ["variable"]


def _joins(rest: list[Phrase]) -> bool:
    return bool(rest) and not rest[-1].spaced and _is_simple(rest[-1])

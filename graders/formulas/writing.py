"""Writes a formula as plain text that reads back the same, or as LaTeX, with no more brackets than it needs."""

import re
from itertools import pairwise

from graders.formulas.notation import GREEK
from graders.formulas.tree import ONE, E, Tree, node, product

# How tightly each kind of formula holds together.
_LOOSE, _SUM, _PRODUCT, _POWER, _ATOM = range(5)
_BINDING = {
    **dict.fromkeys(("cases", "test"), _LOOSE),
    **dict.fromkeys(("sum", "minus"), _SUM),
    **dict.fromkeys(("product", "fraction", "dot", "outer"), _PRODUCT),
    **dict.fromkeys(("power", "transpose"), _POWER),
}
_TEX_OPERATORS = {"sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "coth", "exp", "ln", "log"}
_TEX_FUNCTIONS = {
    **{name: rf"\{name}" for name in (*_TEX_OPERATORS, "min", "max")},
    **{f"a{name}": rf"\arc{name}" for name in ("sin", "cos", "tan")},
    **{"log2": r"\log_2", "log10": r"\log_{10}", "sign": r"\operatorname{sgn}", "relu": r"\operatorname{ReLU}"},
}
_TEX_TESTS = {"<=": r"\le", ">=": r"\ge", "and": r"\text{ and }", "or": r"\text{ or }"}
_NAME = re.compile(r"([A-Za-z]+)(?:_(hat|bar|tilde))?_?([^']*)('*)")


def as_text(tree: Tree) -> str:
    return _Text().write(tree)


def as_tex(tree: Tree, *, factor: bool = False) -> str:
    return _Tex().write(tidy(tree), _PRODUCT if factor else _LOOSE)


def tex_name(name: str) -> str:
    parts = _NAME.fullmatch(name)
    assert parts, name
    stem, accent, index, primes = parts.groups()
    stem = rf"\{stem}" if stem in GREEK else stem if len(stem) == 1 else rf"\mathit{{{stem}}}"
    stem = rf"\{accent}{{{stem}}}" if accent else stem
    index = index.replace("_", ",")
    index = rf"\mathrm{{{index}}}" if index.isalpha() and len(index) > 2 else index
    return stem + (f"_{{{index}}}" if len(index) > 1 else f"_{index}" if index else "") + primes


def tidy(tree: Tree) -> Tree:
    """The same formula with signs brought to the front of products, and factors of 1 and idle brackets dropped."""
    if not tree.parts:
        return tree
    parts = [tidy(part) for part in tree.parts]
    if tree.kind == "minus":
        return _negated(parts[0])
    if tree.kind == "sum":
        return node("sum", *_spliced("sum", parts))
    if tree.kind not in ("product", "fraction"):
        return Tree(tree.kind, tree.name, tuple(parts))
    signs = [part.kind == "minus" for part in parts]
    parts = [part.parts[0] if sign else part for part, sign in zip(parts, signs, strict=True)]
    if tree.kind == "fraction":
        tree = parts[0] if parts[1] == ONE else node("fraction", *parts)
    else:
        tree = product([part for part in parts if part != ONE] or [ONE])
    return _negated(tree) if sum(signs) % 2 else tree


def _negated(tree: Tree) -> Tree:
    return tree.parts[0] if tree.kind == "minus" else node("minus", tree)


def _spliced(kind: str, parts: list[Tree]) -> list[Tree]:
    return [inner for part in parts for inner in (part.parts if part.kind == kind else [part])]


class _Text:
    def write(self, tree: Tree, least: int = _LOOSE) -> str:
        text: str = getattr(self, f"_{tree.kind}")(tree) if tree.parts else self._leaf(tree)
        return self._bracket(text) if least and self._binding(tree) < least else text

    def _binding(self, tree: Tree) -> int:
        return _BINDING.get(tree.kind, _ATOM)

    def _bracket(self, text: str) -> str:
        return f"({text})"

    def _name(self, name: str) -> str:
        return re.sub(r"_([^_']*[-+][^_']*)", r"_{\1}", name) if "_" in name else name

    def _leaf(self, tree: Tree) -> str:
        return self._name(tree.name) if tree.kind == "variable" else tree.name

    def _sum(self, tree: Tree) -> str:
        text = self.write(tree.parts[0], _SUM)
        for term in tree.parts[1:]:
            is_minus = term.kind == "minus"
            text += f" - {self.write(term.parts[0], _PRODUCT)}" if is_minus else f" + {self.write(term, _PRODUCT)}"
        return text

    def _minus(self, tree: Tree) -> str:
        return f"-{self.write(tree.parts[0], _PRODUCT)}"

    def _product(self, tree: Tree) -> str:
        return "*".join(self.write(factor, _POWER) for factor in tree.parts)

    def _fraction(self, tree: Tree) -> str:
        return f"{self.write(tree.parts[0], _PRODUCT)}/{self.write(tree.parts[1], _POWER)}"

    def _power(self, tree: Tree) -> str:
        return f"{self.write(tree.parts[0], _ATOM)}^{self.write(tree.parts[1], _ATOM)}"

    def _transpose(self, tree: Tree) -> str:
        return f"{self.write(tree.parts[0], _ATOM)}^T"

    def _dot(self, tree: Tree) -> str:
        left, right = tree.parts
        return self._product(node("product", left if _holds_matrix(left) else node("transpose", left), right))

    def _outer(self, tree: Tree) -> str:
        return self._product(node("product", tree.parts[0], node("transpose", tree.parts[1])))

    def _arguments(self, tree: Tree) -> str:
        return self._bracket(", ".join(map(self.write, tree.parts)))

    def _call(self, tree: Tree) -> str:
        return tree.name + self._arguments(tree)

    def _given(self, tree: Tree) -> str:
        return self._name(tree.name) + self._arguments(tree)

    def _test(self, tree: Tree) -> str:
        least = _LOOSE if tree.name.isalpha() else _SUM
        return f" {self._relation(tree.name)} ".join(self.write(part, least) for part in tree.parts)

    def _relation(self, name: str) -> str:
        return name

    def _cases(self, tree: Tree) -> str:
        value, condition, *other = tree.parts
        text = f"{self.write(value, _SUM)} if {self.write(condition, _LOOSE if condition.kind == 'test' else _SUM)}"
        return f"{text} else {self.write(other[0])}" if other else text


def _holds_matrix(tree: Tree) -> bool:
    return tree.kind == "outer" or (tree.kind != "dot" and any(map(_holds_matrix, tree.parts)))


class _Tex(_Text):
    def _binding(self, tree: Tree) -> int:
        if tree.kind == "number" and "e" in tree.name:
            return _PRODUCT
        return _POWER if tree.kind == "fraction" else super()._binding(tree)

    def _bracket(self, text: str, left: str = "(", right: str = ")") -> str:
        tall = r"\frac" in text or r"\begin" in text
        return rf"\left{left}{text}\right{right}" if tall else f"{left}{text}{right}"

    def _name(self, name: str) -> str:
        return tex_name(name)

    def _leaf(self, tree: Tree) -> str:
        if tree.kind != "number":
            return tex_name(tree.name)
        digits, _, exponent = tree.name.partition("e")
        return rf"{digits} \cdot 10^{{{int(exponent)}}}" if exponent else digits

    def _product(self, tree: Tree) -> str:
        factors = _spliced("product", list(tree.parts))
        text = self.write(factors[0], _POWER)
        for before, factor in pairwise(factors):
            written = self.write(factor, _POWER)
            if written[0].isdigit() or (before.kind == "number" and written.startswith(r"\frac")):
                text += r" \cdot "
            else:
                text += r"\," if factor.kind == "given" and before.kind != "number" else " "
            text += written
        return text

    def _fraction(self, tree: Tree) -> str:
        return rf"\frac{{{self.write(tree.parts[0])}}}{{{self.write(tree.parts[1])}}}"

    def _power(self, tree: Tree) -> str:
        base, exponent = tree.parts
        raised = self.write(exponent)
        if exponent.kind == "fraction" and not any(part.parts for part in exponent.parts):
            raised = "/".join(map(self.write, exponent.parts))
        if base.kind == "call" and base.name == "exp":
            return f"{self._bracket(self.write(base))}^{{{raised}}}"
        return f"{self.write(base, _ATOM)}^{{{raised}}}"

    def _transpose(self, tree: Tree) -> str:
        inside = self.write(tree.parts[0], _ATOM)
        return (self._bracket(inside) if inside.startswith("e^") else inside) + r"^\top"

    def _call(self, tree: Tree) -> str:
        first, *others = tree.parts
        match tree.name:
            case "exp":
                return self._power(node("power", E, first))
            case "sqrt" | "cbrt" | "root":
                degree = f"[{{{self.write(others[0])}}}]" if others else "[3]" if tree.name == "cbrt" else ""
                return rf"\sqrt{degree}{{{self.write(first)}}}"
            case "abs":
                return self._bracket(self.write(first), r"\lvert ", r"\rvert")
            case "norm" | "norm1":
                return self._bracket(self.write(first), r"\lVert ", r"\rVert") + ("_1" if tree.name == "norm1" else "")
            case "log" if others:
                return rf"\log_{{{self.write(others[0])}}}{self._bracket(self.write(first))}"
        return _TEX_FUNCTIONS.get(tree.name, rf"\operatorname{{{tree.name}}}") + self._arguments(tree)

    def _relation(self, name: str) -> str:
        return _TEX_TESTS.get(name, name)

    def _cases(self, tree: Tree) -> str:
        rows = []
        rest = [tree]
        while rest and rest[0].kind == "cases":
            value, condition, *rest = rest[0].parts
            rows.append(rf"{self.write(value)} & \text{{if }} {self.write(condition)}")
        rows += [rf"{self.write(other)} & \text{{otherwise}}" for other in rest]
        return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"

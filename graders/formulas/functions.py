"""The standard functions, and the names they go by."""

from math import inf

_CIRCULAR = ("sin", "cos", "tan", "cot", "sec", "csc")
TRIGONOMETRIC = (*_CIRCULAR, *(f"{name}h" for name in _CIRCULAR))

#: Functions that the arithmetic provides, and where they have real values.
DOMAINS: dict[str, tuple[float, float]] = {
    **dict.fromkeys(("exp", "sin", "cos", "sinh", "cosh", "tanh", "atan", "asinh", "sign"), (-inf, inf)),
    **dict.fromkeys(("asin", "acos", "atanh"), (-1, 1)),
    **dict.fromkeys(("sqrt", "ln"), (0, inf)),
    "acosh": (1, inf),
}

#: The other functions of one argument, in terms of those.
DERIVED = {
    "tan": "sin(x)/cos(x)",
    "cot": "cos(x)/sin(x)",
    "sec": "1/cos(x)",
    "csc": "1/sin(x)",
    "coth": "1/tanh(x)",
    "sech": "1/cosh(x)",
    "csch": "1/sinh(x)",
    "acot": "atan(1/x)",
    "asec": "acos(1/x)",
    "acsc": "asin(1/x)",
    "acoth": "atanh(1/x)",
    "asech": "acosh(1/x)",
    "acsch": "asinh(1/x)",
    "cbrt": "x^(1/3)",
    "log2": "ln(x)/ln(2)",
    "log10": "ln(x)/ln(10)",
    "sigmoid": "1/(1 + exp(-x))",
    "logit": "ln(x/(1 - x))",
    "softplus": "ln(1 + exp(x))",
    "relu": "max(0, x)",
    "step": "(1 + sign(x))/2",
}

#: The least and the most arguments, where that is not one.
ARGUMENTS = {
    "min": (2, 20),
    "max": (2, 20),
    "log": (1, 2),
    "root": (2, 2),
    "pow": (2, 2),
    "dot": (2, 2),
    "clip": (3, 3),
}

#: What a function to the power -1 stands for.
INVERSES = {name: f"a{name}" for name in TRIGONOMETRIC} | {"sigmoid": "logit"}

SPELLINGS = {
    **{name: name for name in (*DOMAINS, *DERIVED, *ARGUMENTS, "abs", "norm", "norm1", "transpose")},
    **{f"{prefix}{name}": f"a{name}" for name in TRIGONOMETRIC for prefix in ("ar", "arc")},
    **dict.fromkeys(("sgn", "signum"), "sign"),
    **dict.fromkeys(("sigma", "sigm", "logistic", "expit"), "sigmoid"),
    "cosec": "csc",
    "cosech": "csch",
    "arccosec": "acsc",
    "cotan": "cot",
    "heaviside": "step",
    "clamp": "clip",
    "minimum": "min",
    "maximum": "max",
}

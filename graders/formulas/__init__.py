"""Typed formulas: text -> notation -> tokens -> grammar -> readings -> values at fixed points -> a mark."""

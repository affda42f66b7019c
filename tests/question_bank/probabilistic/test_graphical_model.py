import re
from itertools import combinations

import networkx as nx
import numpy as np


def graph(parents):
    return nx.DiGraph([(parent, name) for name in parents for parent in parents[name]])


def test_the_keys_agree_with_networkx(drawn):
    for q, (product, verdicts, edges) in drawn("graphical-model"):
        dag, second = graph(q.parents), graph(q.second_parents)
        assert all(nx.is_directed_acyclic_graph(each) and nx.is_weakly_connected(each) for each in (dag, second))
        assert (len(dag), len(dag.edges), len(second), len(second.edges)) == (9, 10, 8, 11)
        factors = {name: set(re.findall(r"\w", rest)) for name, rest in re.findall(r"P\((\w)([^)]*)\)", product)}
        assert factors == {name: set(dag.predecessors(name)) for name in dag}
        assert verdicts == [nx.is_d_separator(dag, a, b, set(given)) for a, b, given in q.statements]
        assert 2 <= sum(verdicts) <= 4
        assert {tuple(edge.split("->")) for edge in edges} == set(second.edges)


def side(a, b, point):
    return (b[0] - a[0]) * (point[1] - a[1]) - (b[1] - a[1]) * (point[0] - a[0])


def test_no_edge_comes_near_a_node_or_crosses_an_edge(drawn):
    for q, _ in drawn("graphical-model"):
        for parents, places in [(q.parents, q.places), (q.second_parents, q.second_places)]:
            lines = [(places[a], places[b]) for a, b in graph(parents).edges]
            for a, b in lines:
                others = np.array([place for place in places.values() if place not in (a, b)])
                assert np.linalg.norm(np.linspace(a, b, 20)[:, None] - others, axis=2).min() > 0.5
            for (a, b), (c, d) in combinations(lines, 2):
                assert side(a, b, c) * side(a, b, d) >= 0 or side(c, d, a) * side(c, d, b) >= 0

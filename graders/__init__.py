"""Graders: one for each kind of answer. Each works alone: `Number(2.4, atol=0.01).grade("2.41")`."""

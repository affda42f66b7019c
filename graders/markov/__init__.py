"""Hidden Markov models: reading them, and comparing them."""

"""The questions, one file each, in folders by topic."""

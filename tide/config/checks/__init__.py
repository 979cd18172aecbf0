"""The lint rules of a world, by subject. Each rule stands with its reason and its check."""

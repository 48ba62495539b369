"""How each chapter draws its figures: a module for each. Nothing here computes a result."""

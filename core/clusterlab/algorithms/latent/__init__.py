"""Latent classes: a mixture over categories, ratings and numbers together."""

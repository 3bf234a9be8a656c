"""Gaussian mixtures, and the expectation-maximization that latent classes share with them."""

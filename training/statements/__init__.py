"""Rebuild the networks that read statements, and measure them."""

"""Rebuild the marker table and the attribution model."""

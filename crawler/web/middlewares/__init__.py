"""Downloader middlewares: where a request may go, and when."""

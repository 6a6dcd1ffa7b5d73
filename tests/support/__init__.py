"""Builders and drivers that the end-to-end tests, the benchmark and the demo share."""

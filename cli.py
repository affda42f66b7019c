"""Examsmith."""

"""Thesaurus formats, checks and matching."""

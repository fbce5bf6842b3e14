"""The nightly job, as named stages."""

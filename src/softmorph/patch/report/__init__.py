"""The report of a patch: its figures and its page."""

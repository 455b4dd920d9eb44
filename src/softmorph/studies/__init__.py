"""Jobs that span workflows."""

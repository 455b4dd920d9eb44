"""Reading users' tables and writing our own files safely."""

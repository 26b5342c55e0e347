"""Connecting to a database, spelling its SQL, and rendering the templates in sql/."""

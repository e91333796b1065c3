"""A study's counts, outcomes and exports, read from the database for pages and commands."""

"""What is read from a table: sentences, plots and files."""

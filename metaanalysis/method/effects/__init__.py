"""From a researcher's table to effect sizes."""

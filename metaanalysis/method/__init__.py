"""Effect sizes, pooling, predicates and discovery, on plain values."""

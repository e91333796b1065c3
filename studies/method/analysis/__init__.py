"""What the answers show. A figure that the data cannot give is None, and `cannot` says why."""

"""Plain typed data, which imports nothing else of ours."""

"""Profiling, writing and benchmarks on Ray Data. Ray schedules the work; the workers run the facade's own code."""

from byline.cluster.session import Cluster, connect

__all__ = ["Cluster", "connect"]

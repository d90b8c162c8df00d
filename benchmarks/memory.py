"""Memory in the one unit that all benchmarks print."""

import resource


def peak_gb():
    """The most that this process has held, in units of 10^9 bytes. Linux counts it in KiB."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9

"""Every published figure comes from one of these: `python -m benchmarks.NAME`."""

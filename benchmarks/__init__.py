"""Times appsetctl against its speed targets: `python -m benchmarks`."""

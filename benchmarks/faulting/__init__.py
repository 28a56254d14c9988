"""The parts of the fault run. `benchmarks/faults.py` is its command."""

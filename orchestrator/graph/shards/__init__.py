"""Further processes on this machine, which take a share of a large run's topics."""

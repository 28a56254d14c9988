"""What the tests share: servers, mocks, and short ways to write claims. The benchmarks use some of it too."""

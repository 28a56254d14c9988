"""The `debate` command. Each module imports its heavy parts late, to keep start-up quick."""

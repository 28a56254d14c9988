"""The frozen models that every other part passes around and stores."""

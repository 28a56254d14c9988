"""Files in, claims out."""

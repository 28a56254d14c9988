"""The local models that read sentences: an embedder, and one that tells what follows from what."""

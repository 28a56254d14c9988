"""The extraction agent: text in, claims with their passages out."""

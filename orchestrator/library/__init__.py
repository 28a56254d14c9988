"""The user's own documents: reading their files, and cutting them into passages."""

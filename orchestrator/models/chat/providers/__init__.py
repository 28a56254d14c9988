"""All that differs from one provider to the next."""

"""Where each thing goes in the pictures of the sources. The templates draw them."""

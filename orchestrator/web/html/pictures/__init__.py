"""Where each thing goes in the pictures of sources and entities. The templates draw them."""

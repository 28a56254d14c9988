"""The models that the product can call: language models in `chat`, and the two small local ones in `text`."""

"""Pages: the templates, the stylesheets and scripts, and what the templates are given."""

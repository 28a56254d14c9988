"""Files of claims that come through the browser: the jobs that read them, and what each found."""

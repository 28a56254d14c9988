"""Files and changes of settings that come through the browser: the steps of each, and what it did."""

"""Running each page's code in a process of its own."""

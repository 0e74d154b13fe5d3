"""Reading a page or a notebook into nodes, and into steps for a worker."""

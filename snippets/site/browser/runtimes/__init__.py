"""Python and R for the browser: fetched once by `snippets runtimes`, and copied by each build."""

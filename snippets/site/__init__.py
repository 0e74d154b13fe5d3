"""The site builder: a MkDocs plugin that runs pages and knows nothing of this lesson."""

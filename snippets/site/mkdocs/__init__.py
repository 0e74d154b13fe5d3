"""All that ties the builder to this MkDocs and this Material."""

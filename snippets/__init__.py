"""Maximum likelihood on corpus counts: the library behind the lesson."""

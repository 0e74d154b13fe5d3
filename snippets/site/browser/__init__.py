"""Code that the reader runs or takes away: all that a build adds for it."""

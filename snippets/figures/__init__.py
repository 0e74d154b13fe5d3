"""The lesson's figures, drawn with matplotlib in one style."""

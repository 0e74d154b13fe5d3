"""Writing files whole, and zipping them reproducibly."""

"""Imported once by the fork server, so that every worker starts warm.

Nothing of the lesson's own may be imported here: it would outlive an edit.
"""

import gc
import io

import matplotlib.pyplot as plt
import numpy.random  # noqa: F401

import snippets.site.run.page
import snippets.site.run.pool  # noqa: F401

# The first figure of a process pays for loading fonts and the SVG writer.
plt.subplots(layout="constrained")[0].savefig(io.StringIO(), format="svg")
plt.close("all")

# Otherwise each worker's collector touches, and so copies, all of this memory.
gc.freeze()

"""Imported once by the fork server, so that every worker starts warm.

Nothing of the lesson's own may be imported here: it would outlive an edit.
"""

# ruff: noqa: E402
import gc
import io

gc.disable()  # importing makes next to no garbage, and collecting would slow it

import matplotlib.pyplot as plt
import numpy.random  # noqa: F401

import snippets.site.run.page
import snippets.site.run.pool  # noqa: F401

# The first figure of a process pays for loading fonts and the SVG writer.
with plt.rc_context({"svg.fonttype": "none"}):
    figure, axes = plt.subplots(layout="constrained")
    axes.plot([0, 1])
    figure.savefig(io.StringIO(), format="svg")
plt.close(figure)

# Otherwise each worker's collector touches, and so copies, all of this memory.
gc.freeze()
gc.set_threshold(50_000)
gc.enable()

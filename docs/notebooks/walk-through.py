# ---
# jupyter:
#   page:
#     number: F
#     description: A notebook that goes from the pronoun labels to the maximum
#       likelihood estimate, in plain numpy.
# ---

# %% [markdown]
# # Notebook: from labels to estimate
#
# This notebook does the lesson's main computation, one step to a cell.
#
# To run it on your computer, download it, install what it needs with `pip install numpy matplotlib notebook`, and
# open it with `jupyter notebook`. In the download, the next cell is replaced by the data
# themselves, so it needs no other file.

# %% embed="labels"
from snippets import corpus

labels = corpus.labels()

# %% [markdown]
# ## The data {#data}
#
# Each label is 1 if [the heuristic](../data.md#rule) calls the token accusative, and 0 if not.
# Adding them up counts the 1s.

# %%
import numpy as np

x = np.array(labels)
k, n = x.sum(), len(x)
print(x[:20])
print(f"k = {k:,}, n = {n:,}")

# %% [markdown]
# ## First pass: fix the parameter {#first-pass}
#
# The Bernoulli model gives the label $x_i$ the probability $\pi^{x_i} (1 - \pi)^{1 - x_i}$. Here are
# the probabilities of the first four labels at $\pi = .30$, and their product.


# %%
def pmf(x, pi):
    return pi**x * (1 - pi) ** (1 - x)


print(pmf(x[:4], 0.30))
print(np.prod(pmf(x[:4], 0.30)).round(4))

# %% [markdown]
# Multiply more of them, and the product shrinks fast.

# %%
for size in [size for size in (10, 100, 1000) if size < n] + [n]:
    print(f"{size:>6} labels: {np.prod(pmf(x[:size], 0.30)):.3g}")

# %% [markdown]
# No sequence is impossible at $\pi = .30$, so a 0 in this list is
# [underflow](../lesson/log-likelihood.md#underflow), not a probability.
#
# ## Second pass: fix the data {#second-pass}
#
# Add the logarithms in place of multiplying. Token by token, that gives the same number as
# \cref{equation-log-likelihood}, which needs only $k$ and $n$:
#
# $$
# \ell(\pi; \mathbf{x}) = k \log \pi + (n - k) \log(1 - \pi)
# $$


# %%
def log_likelihood(pi):
    return k * np.log(pi) + (n - k) * np.log(1 - pi)


print(np.log(pmf(x, 0.30)).sum().round(2))
print(log_likelihood(0.30).round(2))

# %% [markdown]
# Now try many candidates and keep the best.

# %%
grid = np.linspace(0.001, 0.999, 999)
curve = log_likelihood(grid)
best = grid[np.argmax(curve)]
print(f"arg max {best:.3f}, height {curve.max():,.2f}")
print(f"lower at .50 by {curve.max() - log_likelihood(0.50):,.2f}")

# %% figure="figure-notebook-curve" alt="The log-likelihood for π from 0 to 1: an arch with its top at \\val{best:.3f}." caption="The log-likelihood over nearly the whole range of $\\pi$. The dashed line marks the best candidate."
import matplotlib.pyplot as plt

plt.plot(grid, curve)
plt.axvline(best, color="C1", linestyle="--")
plt.xlabel("π")
plt.ylabel("log-likelihood")
plt.show()

# %% [markdown]
# ## The estimate {#estimate}
#
# [Calculus](../lesson/concavity.md) says that the top is at $k/n$. The grid should agree to within
# one of its steps, and none of its candidates should do better.

# %%
estimate = k / n
assert abs(best - estimate) <= 0.001
assert log_likelihood(estimate) >= curve.max() - 1e-9  # allow for rounding
print(round(estimate, 4))

# %% [markdown]
# For the whole extract, the maximum likelihood estimate is $\val{k}/\val{n} \approx \val{estimate:.3f}$.
#
# **Try it.** Change `x = np.array(labels)` to `x = np.array(labels[:40])`, and run the cells after it again.
# What happens to the estimate, to the height of the top, and to its lead over .50?
#
# ??? note "Answer"
#
#     Of the first 40 labels, \val{x[:40].sum()} are 1, so the estimate is \val{x[:40].mean():.3f}. The top of the
#     curve is now at a height of \val{np.log(pmf(x[:40], x[:40].mean())).sum():.2f}, because the sum has
#     only 40 terms. It leads .50 by only
#     \val{np.log(pmf(x[:40], x[:40].mean()) / 0.5).sum():.2f}: a small
#     sample does little to tell the candidates apart.
#
# Next, [the lab](lab.py) starts from a file like one that you might make yourself.

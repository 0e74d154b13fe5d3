# ---
# jupyter:
#   page:
#     number: G
#     description: A lab notebook that leads from the pooled estimate to estimates by genre,
#       with intervals clustered by document, and then to labels of your own.
# ---

# %% [markdown]
# # Lab: groups, and your own labels
#
# In this lab you split the pooled estimate by genre, give each part an interval that allows for
# documents, and then do the same for data of your own. Read [The limits of the model](../lesson/model-limits.md) first.
#
# To run it, download it, install what it needs with `pip install numpy scipy matplotlib notebook`,
# and open it with `jupyter notebook`. In the download, the next cell is replaced by the data
# themselves, so it needs no other file.

# %% embed="rows"
from snippets import corpus, splits

rows = splits.documents()

# %% [markdown]
# ## 1. The pooled estimate {#pooled}
#
# Each row is one document: its genre, its number of 1s, and its number of tokens.
#
# ::: if not corpus.has_documents()
# This corpus does not mark its documents, so runs of consecutive tokens stand in for them.
# :::

# %%
import matplotlib.pyplot as plt
import numpy as np
from scipy.special import stdtrit

genre, doc_k, doc_n = map(np.array, zip(*rows, strict=True))
pooled = doc_k.sum() / doc_n.sum()
print(f"{len(rows)} documents, pooled estimate {pooled:.3f}")

# %% [markdown]
# **Try it.** Compute `np.mean(doc_k / doc_n)`, the average of the documents' own shares. Why is it
# not the pooled estimate? Which of the two gives every *token* the same weight?
#
# ## 2. An estimate for each genre {#genres}
#
# Give each genre its own $\pi$. Its maximum likelihood estimate is its own $k/n$.
#
# ::: if len(set(genre)) == 1
# This corpus does not mark two or more genres, so there is just one group here.
# :::

# %%
names = sorted(set(genre))
for name in names:
    k, n = doc_k[genre == name].sum(), doc_n[genre == name].sum()
    print(f"{name:10} {k / n:.3f} from {np.sum(genre == name)} documents")

# %% [markdown]
# ## 3. Intervals clustered by document {#intervals}
#
# The plain standard error, \cref{equation-standard-error}, assumes independent tokens. The clustered
# one starts from each document's *gap*: its number of 1s, minus the number that the estimate
# predicts for a document of that size.
#
# A 95% interval reaches about two standard errors to each side. With few documents the standard
# error is itself uncertain, so the multiplier, taken from Student's *t*, is a little
# larger.


# %%
def fit(ones, sizes):
    """The estimate, its plain and clustered SE, and a 95% margin."""
    estimate, g = ones.sum() / sizes.sum(), len(sizes)
    if g < 2:
        raise ValueError("Clustering needs at least two documents.")
    gaps = ones - estimate * sizes
    plain = np.sqrt(estimate * (1 - estimate) / sizes.sum())
    clustered = np.sqrt(g / (g - 1) * np.sum(gaps**2)) / sizes.sum()
    t = stdtrit(g - 1, 0.975)  # in R: qt(0.975, g - 1)
    return estimate, plain, clustered, t * clustered


fits = [fit(doc_k[genre == name], doc_n[genre == name]) for name in names]
estimates, plain, clustered, margins = np.transpose(fits)
print("genre      plain  clustered")
for name, before, after in zip(names, plain, clustered, strict=True):
    print(f"{name:10} {before:.4f} {after:.4f}")

# %% figure="figure-lab-genres" alt="An estimate with an interval for each genre, from \\val{estimates.min():.3f} to \\val{estimates.max():.3f}, and a dashed line at \\val{pooled:.3f}." caption="Estimates by genre, with 95% intervals clustered by document. The dashed line is the pooled estimate."
plt.errorbar(estimates, names, xerr=margins, fmt="o")
plt.axvline(pooled, color="C1", linestyle="--")
plt.xlabel("estimate of π")
plt.margins(y=0.15)
plt.show()

# %% [markdown]
# **Try it.** Where does clustering make the most difference? Compare the number of tokens per
# document in that genre with the others. Before you explain any gap between genres, recall that
# [the mix of forms](../lesson/model-limits.md#genre) may be behind it.
#
# ## 4. Labels of your own {#own-labels}
#
# Choose a question with two answers. Is the complementiser *that* present or left out? Is the future
# *will* or *going to*? Write down your rule first. Then label every token in several texts, and put
# each text's labels on a line of its own, in place of these made-up ones.

# %%
my_labels = {
    "text A": [1, 0, 0, 1, 1, 0, 1, 1, 0, 1],
    "text B": [0, 0, 0, 1, 0, 0, 0, 0],
    "text C": [1, 1, 0, 1, 1, 1, 0, 1, 1],
    "text D": [0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0],
    "text E": [0, 1, 1, 0, 0, 1, 0],
    "text F": [1, 0, 0, 0, 1, 0, 1, 0, 0],
}

for text, labels in my_labels.items():
    assert labels and set(labels) <= {0, 1}, f"check {text}"
my_k = np.array([sum(labels) for labels in my_labels.values()])
my_n = np.array([len(labels) for labels in my_labels.values()])

estimate, _, _, margin = fit(my_k, my_n)
low, high = np.clip([estimate - margin, estimate + margin], 0, 1)
print(f"k = {my_k.sum()}, n = {my_n.sum()}, estimate {estimate:.3f}")
print(f"95% interval, clustered by text: {low:.3f} to {high:.3f}")

# %% [markdown]
# With a handful of texts this interval is only a rough guide, and if all texts have the same share it
# [shrinks to a point](../related/estimators.md#coverage) that you should not believe. When texts
# differ from each other, more texts help more than longer ones.
#
# **Write it up.** State your rule, $k$ and $n$, the number of texts, the estimate and its interval.
# Name the population that your texts can stand for, and one distinction that a single $\pi$ hides.

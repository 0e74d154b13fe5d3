# ---
# jupyter:
#   page:
#     number: G
#     description: A lab notebook that leads from a spreadsheet of tokens to estimates for groups,
#       with intervals clustered by document, and with answers to check against.
# ---

# %% [markdown]
# # Lab: groups, and your own labels
#
# In this lab you take a file with one row for each token, and work out an estimate and an interval
# that allows for documents. Once the file is read, each step is shown on the lesson's pronouns, and
# then you try it on the file. Read [The limits of the model](../lesson/model-limits.md) first.
#
# If the cells have Edit buttons, you can do each task in your browser. Press the nearest Edit above the
# task, add your lines at the end, with `print` round what you want to see, and press Run.
#
# To run it on your computer, download this notebook and the file [that.csv](../lesson/that.csv) from the
# lab's web page into one folder. Install what it needs with `pip install numpy matplotlib notebook`, and open it with
# `jupyter notebook`. In the download, the next cell is replaced by the pronoun counts themselves.

# %% embed="rows"
import os

from snippets import corpus, splits

rows = splits.documents()
os.chdir("../lesson")  # where this site keeps that.csv

# %% [markdown]
# ## 1. From a file to counts {#file}
#
# The file records a choice: *I think that she left*, or *I think she left*. Each row is one clause
# from the English Web Treebank, chosen by [this rule](../data.md#clauses). The column `that` has a 1 if the word is there and a 0 if it is not,
# and `document` says which text the clause is from. Open the file in a spreadsheet to see it, and
# then read it here.

# %%
import csv
from collections import Counter
from pathlib import Path

FILE = "that.csv"
LABEL, TEXT = "that", "document"  # the two columns that we need

with Path(FILE).open(encoding="utf-8-sig", newline="") as file:
    table = csv.DictReader(file, restval="")
    tokens = [row for row in table if any(row.values())]

print("columns:", *table.fieldnames)
if not {LABEL, TEXT} <= set(table.fieldnames):
    raise ValueError(f"{FILE} needs the columns {LABEL} and {TEXT}.")
print("labels:", Counter(token[LABEL] for token in tokens))

# %% [markdown]
# Always count the values of a column before you use it, since that is how typing mistakes show up.
# Then reduce the file to two numbers for each document: its number of 1s, and its number of tokens.
# The function `tally` does this. You need only call it, not follow every line.

# %%
import numpy as np


def tally(**where):
    """k and n for each document, from all the rows or just some."""
    k, n = Counter(), Counter()
    for token in tokens:
        label, text = token[LABEL].strip(), token[TEXT].strip()
        if label not in ("0", "1") or not text:
            raise ValueError(f"Needs a 0 or 1, and a text: {token}")
        if all(token[c].strip() == v for c, v in where.items()):
            k[text] += int(label)
            n[text] += 1
    if not n:
        raise ValueError(f"No row has {where}.")
    return np.array(list(k.values())), np.array(list(n.values()))


my_k, my_n = tally()
print(f"{my_n.sum():,} tokens in {len(my_n)} documents")

# %% [markdown]
# **Try it.** `tally(subject="pronoun")` counts only the clauses whose subject is a pronoun. How many
# are there, and how many of them have *that*?
#
# ??? note "Answer"
#
#     Write `k, n = tally(subject="pronoun")`. Then `n.sum()` is \val{tally(subject="pronoun")[1].sum()}
#     and `k.sum()` is \val{tally(subject="pronoun")[0].sum()}.
#
# ## 2. The pooled estimate {#pooled}
#
# The lesson's pronouns have been tallied in the same way. Each of the `rows` is one
# [document with at least one token](../data.md#source): its genre, its number of 1s, and its number
# of tokens.
#
# ::: if not corpus.has_documents()
# This corpus does not mark its documents, so runs of consecutive tokens stand in for them.
# :::

# %%
genre, doc_k, doc_n = map(np.array, zip(*rows, strict=True))
pooled = doc_k.sum() / doc_n.sum()
print(f"{len(rows)} documents, pooled estimate {pooled:.3f}")

# %% [markdown]
# **Try it.** Find the pooled estimate for the file, from `my_k` and `my_n`. Then compute
# `np.mean(my_k / my_n)`, the average of the documents' own shares. Why do the two differ?
#
# ??? note "Answer"
#
#     The pooled estimate is `my_k.sum() / my_n.sum()`, which is
#     $\val{my_k.sum()}/\val{my_n.sum()} \approx \val{my_k.sum() / my_n.sum():.3f}$. The average of the
#     shares is \val{np.mean(my_k / my_n):.3f}. Pooling gives every *token* the same weight. The average
#     gives every *document* the same weight, whether it has \val{my_n.min()} token or \val{my_n.max()}.
#     Only the first is the maximum likelihood estimate under our model.
#
# ## 3. An estimate for each genre {#genres}
#
# Back to the pronouns. Give each genre its own $\pi$. Its maximum likelihood estimate is its own $k/n$.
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
# **Try it.** The file has a column `genre` too. Estimate the probability of *that* in the genre
# `weblog`, and in `reviews`.
#
# ??? note "Answer"
#
#     Write `k, n = tally(genre="weblog")`, and then `k.sum() / n.sum()`. The estimate is
#     \val{np.divide(*np.sum(tally(genre="weblog"), axis=1)):.3f} for the weblogs and
#     \val{np.divide(*np.sum(tally(genre="reviews"), axis=1)):.3f} for the reviews.
#
# ## 4. Intervals clustered by document {#intervals}
#
# The plain standard error, \cref{equation-standard-error}, assumes independent tokens. The clustered
# one starts from each document's *surplus*: its number of 1s, minus the number that the estimate
# predicts for a document of that size.


# %%
def fit(ones, sizes):
    """The estimate, and its plain and clustered SE."""
    estimate, g = ones.sum() / sizes.sum(), len(sizes)
    if g < 2:
        raise ValueError("Clustering needs at least two documents.")
    surpluses = ones - estimate * sizes
    plain = np.sqrt(estimate * (1 - estimate) / sizes.sum())
    clustered = np.sqrt(g / (g - 1) * sum(surpluses**2)) / sizes.sum()
    return estimate, plain, clustered


fits = [fit(doc_k[genre == name], doc_n[genre == name]) for name in names]
estimates, plain, clustered = np.transpose(fits)
lengths = np.array([doc_n[genre == name].mean() for name in names])

print("genre      plain  clustered  tokens per document")
for row in zip(names, plain, clustered, lengths, strict=True):
    print("{:10} {:.4f} {:.4f}     {:.0f}".format(*row))

# %% [markdown]
# ::: if len(names) > 1
# **Try it.** Compute `clustered / plain`. In which genre does clustering make the most difference? Is
# it the one with the most tokens per document?
#
# ??? note "Answer"
#
#     The ratio is largest for *\val{names[np.argmax(clustered / plain)]}*, at
#     \val{max(clustered / plain):.2f}. The genre with the most tokens per document is
#     *\val{names[lengths.argmax()]}*, where the ratio is \val{(clustered / plain)[lengths.argmax()]:.2f}.
#     Length alone does not decide it. The clustered error is larger only so far as the documents' shares
#     differ by more than chance, and long documents magnify such differences. If every document had the
#     same $\pi$ and independent tokens, the ratio would be about 1 however long they were.
# :::
#
# A 95% interval reaches about two standard errors to each side. With few documents, or a few long ones,
# the standard error is itself uncertain, so the interval must reach further. The function `interval`
# follows [the site's method](../manual/your-own-corpus.md#methods), and again you need not follow its lines.


# %%
def student(df):
    """In R: qt(0.975, df)."""
    angles = np.linspace(0, np.pi / 2, 100_001)
    heights = np.cos(angles) ** (df - 1)
    areas = np.cumsum(heights) - (heights + 1) / 2
    return np.sqrt(df) * np.tan(np.interp(0.95 * areas[-1], areas, angles))


def interval(ones, sizes):
    """Wilson's, for as many tokens as the documents are worth."""
    p, n = fit(ones, sizes)[0], sizes.sum()
    w = sizes / n
    e = ((ones - sizes * (ones.sum() / n)) / n) ** 2 / (1 - w)
    a = w**2 / (1 - w)
    df = 1 / (sum(w**2) + sum(a) ** 2 - sum(a**2))
    if sum(e) > 1e-25:  # and not only by rounding
        n = min(n, p * (1 - p) / sum(e))
        df = min(df, sum(e) ** 2 / sum(e**2))
    t = student(df)
    reach = t * np.sqrt(n * p * (1 - p) + t**2 / 4)
    return (n * p + t**2 / 2 + np.array([-reach, reach])) / (n + t**2)


ends = np.array([interval(doc_k[genre == g], doc_n[genre == g]) for g in names])
print(ends.round(3))

# %% figure="figure-lab-genres" alt="An estimate with an interval for each genre, from \\val{estimates.min():.3f} to \\val{estimates.max():.3f}, and a dashed line at \\val{pooled:.3f}." caption="The share of accusative labels by genre, with 95% intervals clustered by document. The dashed line is the pooled estimate."
import matplotlib.pyplot as plt

plt.errorbar(estimates, names, xerr=abs(ends.T - estimates), fmt="o")
plt.axvline(pooled, color="C1", linestyle="--")
plt.xlabel("estimate of π")
plt.margins(y=0.15)
plt.show()

# %% [markdown]
# ::: if len(names) > 1
# A gap between genres is not yet a finding about case. First
# [check the labels, and then the mix of pronouns](../lesson/model-limits.md#genre).
# :::
#
# **Try it.** Find a 95% interval for the probability of *that* in the weblogs.
#
# ??? note "Answer"
#
#     Write `k, n = tally(genre="weblog")`. The estimate is \val{fit(*tally(genre="weblog"))[0]:.3f}, and
#     `interval(k, n)` runs from \val{interval(*tally(genre="weblog"))[0]:.3f} to
#     \val{interval(*tally(genre="weblog"))[1]:.3f}. It rests on only
#     \val{len(tally(genre="weblog")[1])} documents.
#
# ## 5. Labels of your own {#own-labels}
#
# This last cell reports on the whole file.

# %%
estimate = my_k.sum() / my_n.sum()
low, high = interval(my_k, my_n)
print(f"k = {my_k.sum():,}, n = {my_n.sum():,}, estimate {estimate:.3f}")
print(f"95% interval from {len(my_n)} texts: {low:.3f} to {high:.3f}")

# %% [markdown]
# Now make a file of your own.
#
# 1. Choose a question with two answers. Is the future *will* or *going to*? Write down which tokens
#    count, and your rule for labelling them.
# 2. In a spreadsheet, give each token a row. Name the columns in the first row. One holds the label, 0
#    or 1, and another the text or speaker.
# 3. Save it beside this notebook as "CSV UTF-8", with commas between the columns.
# 4. Change `FILE`, `LABEL` and `TEXT` in [the first section](#file), and run every cell again.
#
# Steps 3 and 4 need the downloaded notebook. With only a browser, open your spreadsheet on the page
# [Your own data](../your-data.md) instead, and choose your two columns from its menus.
#
# With a handful of texts the interval is wide. When texts
# differ from each other, more texts help more than longer ones.
#
# [Your own data](../your-data.md) is also a way to check your result. It reads `.xlsx` files, and
# labels such as *yes* and *no*. So does the command
# [`snippets fit`](../manual/your-own-corpus.md):
#
# ```sh
# snippets fit that.csv --outcome that=1 --cluster document
# ```
#
# **Write it up.** State your rule, $k$ and $n$, the number of texts, the estimate and its interval.
# Name the population that your texts can stand for, and one distinction that a single $\pi$ hides.

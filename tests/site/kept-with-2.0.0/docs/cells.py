# %% [markdown]
# # A notebook

# %%
print(1 + 1)

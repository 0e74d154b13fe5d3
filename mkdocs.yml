site_name: Maximum Likelihood from a Corpus

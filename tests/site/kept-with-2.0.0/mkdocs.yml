# The authors, version and release date are set in CITATION.cff.
site_name: Maximum Likelihood from a Corpus
site_description: A lesson on maximum likelihood for linguists, worked on the pronouns of a real treebank.
site_url: !ENV [SITE_URL, ""]
copyright: Text and counts CC BY-SA 4.0; code MIT.

exclude_docs: |
  explorers/*.html
  __pycache__/

theme:
  name: material
  font: false
  favicon: assets/icon.svg
  features:
    - content.code.copy
    - content.tabs.link

plugins:
  - snippets:
      time_limit: 60
      pdf: !ENV [SNIPPETS_PDF, false]
      handout_skips: [cite.md, your-data.md, notebooks/*, manual/*]

markdown_extensions:
  - admonition
  - attr_list
  - def_list
  - footnotes
  - md_in_html
  - smarty
  - toc:
      permalink: true
      toc_depth: 3
      title: On this page
  - pymdownx.details
  - pymdownx.highlight:
      pygments_style: bw  # the theme sets the colours, and this one is quick to load
  - pymdownx.superfences:
      preserve_tabs: true
  - pymdownx.tabbed:
      alternate_style: true


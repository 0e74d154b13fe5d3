# Publish the course to GitHub Pages.
# Once per repository, choose Settings > Pages > Source > GitHub Actions.
name: Pages

on:
  push:
    branches: [main, master]
  workflow_dispatch:

concurrency: pages

jobs:
  build:
    runs-on: ubuntu-latest # has npm, and Google Chrome for the PDF
    timeout-minutes: 20
    permissions:
      contents: read
      pages: read # to look up the site's address
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install R, which checks the R tabs
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends r-base-core
      # Name any other package that your pages need at the end of this line.
      - run: pip install --constraint constraints.txt builder/*.whl
      - run: snippets runtimes
      - id: pages
        uses: actions/configure-pages@v6
      - run: mkdocs build
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}
          SNIPPETS_PDF: "true"
          NO_MKDOCS_2_WARNING: "1"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write # to show Pages that this workflow made the deployment
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5

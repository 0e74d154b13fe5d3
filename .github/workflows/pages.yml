# Test every change, and publish main to GitHub Pages.
# Once per repository, choose Settings > Pages > Source > GitHub Actions.
name: Pages

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

# A new commit cancels a pull request's run, but waits for a deployment to finish.
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-latest # has Google Chrome, for the browser tests and the PDF
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12", "3.13"]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - name: Install R and pandoc
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends r-base-core pandoc
      - run: make runtimes test

  # Not yet run on either system, so a failure here does not hold up the site.
  smoke:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash # stops at the first failure on Windows too
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
          cache: pip
      - run: python -m pip install --constraint constraints.txt .
      - name: Start a course, keep a version of it, and build it
        run: |
          snippets runtimes
          snippets new "$RUNNER_TEMP/course"
          cd "$RUNNER_TEMP/course"
          printf 'authors: [{name: A smoke test}]\nversion: "1.0"\n' > CITATION.cff
          snippets release
          mkdocs build
          grep -q '178\.65' site/lesson/log-likelihood/index.html
          grep -q '178\.65' site/v/*/lesson/log-likelihood/index.html
          test -s site/runtimes/current.json

  build:
    if: github.ref == 'refs/heads/main'
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 15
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
          cache: pip
      - name: Install R, so that the R tabs are checked and show their output
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends r-base-core
      - id: pages
        uses: actions/configure-pages@v6
      - run: make runtimes site
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}
          SNIPPETS_PDF: "true"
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

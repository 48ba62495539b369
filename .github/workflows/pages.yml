# Builds the book and publishes it. First choose Settings > Pages > Source > GitHub Actions.
name: Publish the book

on:
  push:
    branches: [main]
  workflow_dispatch:

concurrency: pages

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pages: read
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - id: pages
        uses: actions/configure-pages@v6
      - name: Build, with this repository's addresses
        env:
          SITE: ${{ steps.pages.outputs.base_url }}
          REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
        run: |
          yq -i '.html.baseurl = strenv(SITE) | .repository.url = strenv(REPOSITORY)' _config.yml
          make book
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html
      # Colab and Binder open notebooks from a repository, and not from a site.
      - name: Replace the branch "portable"
        run: |
          mkdir -p portable/notebooks
          cp -r _build/html/_sources/notebooks/{*.ipynb,record} portable/notebooks
          git add portable
          git -c user.name="$GITHUB_ACTOR" -c user.email="$GITHUB_ACTOR@users.noreply.github.com" \
            commit -m "Add the portable notebooks"
          git push --force origin HEAD:refs/heads/portable

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5

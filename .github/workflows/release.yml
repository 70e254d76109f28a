name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  version:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: The tag is the version in inlay.h
        run: |
          grep -Fx "#define INLAY_VERSION \"${GITHUB_REF_NAME#v}\"" include/inlay.h

  # Builds every package, and runs each on its own system.
  packages:
    needs: version
    uses: ./.github/workflows/ci.yml

  draft:
    needs: packages
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - run: sha256sum inlay* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --repo "$GITHUB_REPOSITORY" inlay* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}

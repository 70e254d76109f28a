name: Tools
description: What the Makefile does not install by itself in a Debian container

runs:
  using: composite
  steps:
    - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      shell: bash
    - uses: actions/setup-node@v4
      with:
        node-version: 20
    # scripts/install-deps.sh takes Zig, ruff and actionlint from conda-forge with it.
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
        generate-run-shell: false

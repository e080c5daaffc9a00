name: Animation QC

on:
  pull_request:

permissions:
  contents: read
  pull-requests: write

jobs:
  motionqc:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          lfs: true
          fetch-depth: 0
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: npm ci
      # The action ships inside the package, so it is always the version in the lock file.
      - uses: ./node_modules/motionqc
        with:
          paths: .
          against: origin/${{ github.base_ref }}

name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: reference/go.mod
          cache-dependency-path: reference/go.sum
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      # The oldest Rust that is supported, which also keeps new lints from failing old code.
      - run: rustup toolchain install 1.95 --component clippy,rustfmt && rustup default 1.95
      - run: tests/run

  install:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --target aarch64-unknown-linux-gnu && rustup default stable
      # A dependency of the NumPy reader assembles a file as it builds, even for a check.
      - run: sudo apt-get update && sudo apt-get install --yes gcc-aarch64-linux-gnu
      - run: cargo check --locked --target aarch64-unknown-linux-gnu
      - run: tests/install

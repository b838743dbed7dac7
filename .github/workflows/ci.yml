name: CI
on:
  push:
    branches: ["**"]
  pull_request:
  # release.yml runs these jobs on a tag.
  workflow_call:
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    # The tests use Debian's chromium, redis-server, searx, tesseract-ocr and xvfb.
    container:
      image: node:20-bookworm
      options: --init
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: echo "NODE_24=$(command -v node)" >> "$GITHUB_ENV"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: bash .ci/run

  install:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      # PowerShell would swallow the "--".
      - run: npm run test:install -- package --quick
        shell: bash

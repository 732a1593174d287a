name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: ["20.19", "24"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm ci
      - run: npm run lint
      - run: npm run typecheck
      - run: npm run demo
      - if: runner.os != 'Windows'
        run: npm test
      # The other tests send POSIX signals and use shell scripts as seats.
      - if: runner.os == 'Windows'
        run: npx vitest run test/seats/parsing test/privacy test/table test/seats/cli/backend.test.ts

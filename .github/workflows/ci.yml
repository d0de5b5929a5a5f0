name: CI

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu that GitHub supports, so that its archives run on the most systems.
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.95.0 --profile minimal --component clippy,rustfmt
      - run: rustup default 1.95.0
      - if: runner.os == 'Linux'
        # Ubuntu forbids user namespaces, which a lab with `loopback = true` needs.
        run: |
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          .ci/run
        env:
          CHROMIUM: google-chrome
      - if: runner.os != 'Linux'
        run: |
          cargo test --locked --workspace
          cargo test --locked --workspace --test course -- --ignored
      - run: scripts/release.sh dist
      - uses: actions/upload-artifact@v7
        with:
          name: labs-${{ runner.os }}
          path: dist/
          if-no-files-found: error

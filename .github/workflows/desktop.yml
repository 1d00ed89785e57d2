name: Desktop

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

jobs:
  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - if: runner.os != 'Windows'
        uses: mamba-org/setup-micromamba@v2
      - run: npm run setup
      - run: npx install-electron
      - name: Run the analyst's loop under Electron
        if: runner.os != 'Linux'
        run: npx playwright test --grep Electron
      - name: Run the analyst's loop under Electron, on a virtual display
        if: runner.os == 'Linux'
        run: |
          # Chromium's sandbox needs user namespaces, which Ubuntu restricts.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          xvfb-run npx playwright test --grep Electron
      - run: npm run package
      - uses: actions/upload-artifact@v4
        with:
          name: trihedral-${{ runner.os }}
          path: dist/trihedral-*

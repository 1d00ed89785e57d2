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
        # Ubuntu 24.04 restricts user namespaces. That stays on, since the installers must start in spite of it.
        os: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      LOOP: npx playwright test analyst-loop --grep Electron
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - if: runner.os != 'Windows'
        uses: mamba-org/setup-micromamba@v2
      - if: runner.os == 'Linux'
        run: echo "LOOP=xvfb-run --auto-servernum $LOOP" >> "$GITHUB_ENV"
      - run: npm run setup
      - run: npx install-electron
      - name: Run the analyst's loop from the checkout
        run: $LOOP
      - run: npm run package

      - name: Run it in the installed .deb, and in the AppImage
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes ./dist/trihedral-*.deb libfuse2t64
          TRIHEDRAL_APP=/opt/Trihedral/trihedral-desktop $LOOP
          TRIHEDRAL_APP="$(realpath dist/trihedral-*.AppImage)" $LOOP
      - name: Run it in the installed app
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $folder = Join-Path $env:RUNNER_TEMP Trihedral
          Start-Process -Wait (Get-Item dist/trihedral-*.exe).FullName '/S', "/D=$folder"
          $env:TRIHEDRAL_APP = Join-Path $folder Trihedral.exe
          Invoke-Expression $env:LOOP
      - name: Run it from the disk image
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/trihedral-*.dmg -mountpoint "$RUNNER_TEMP/image"
          TRIHEDRAL_APP="$RUNNER_TEMP/image/Trihedral.app/Contents/MacOS/Trihedral" $LOOP

      - uses: actions/upload-artifact@v4
        with:
          name: trihedral-${{ runner.os }}
          path: dist/trihedral-*
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: test-results-${{ runner.os }}
          path: test-results

name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-24.04 # the app runs on the glibc that built it, and on later ones
            command: dist/ClusterLab/clusterlab
          - os: windows-latest
            command: dist/ClusterLab/clusterlab.exe
          - os: macos-latest
            command: dist/ClusterLab.app/Contents/MacOS/clusterlab
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Lint, test, build, and test the packages
        if: runner.os == 'Linux'
        run: .ci/run
      - name: Build
        if: runner.os != 'Linux'
        run: python dev.py build
      - name: Cluster with the built command
        run: ${{ matrix.command }} run resources/clusterlab_resources/samples/retail.csv -k 2
      - uses: actions/upload-artifact@v7
        with:
          name: ClusterLab-${{ runner.os }}
          path: dist/ClusterLab-*
          if-no-files-found: error
      - name: Test the source
        if: runner.os != 'Linux'
        run: python dev.py test -q

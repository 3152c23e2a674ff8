# Builds and tries the wheels of a release, and keeps them as artifacts. It publishes nothing.
name: wheels
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
jobs:
  linux:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
      - run: python/build
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-linux
          path: target/wheels
      - uses: actions/upload-artifact@v4
        with:
          name: page
          path: target/share/waitscope/waitscope.html
  others:
    needs: linux
    strategy:
      matrix:
        system: [macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/download-artifact@v5
        with:
          name: page
          path: python/data/data/share/waitscope
      - run: rustup default 1.94.0
      - run: pip install maturin pytest
      - run: maturin build --locked --release --out target/wheels
      - run: pip install target/wheels/*.whl
      - run: pytest tests/hosts/test_python.py
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-${{ matrix.system }}
          path: target/wheels

# For .github/workflows/ of a kernel library. It fails on findings that the baseline lacks, and shows
# them on the pull request. WAITSCOPE_WHEEL is a variable of the repository: a wheel's URL or path.
name: waitscope
on: [push, pull_request]
permissions:
  contents: read
  security-events: write
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: pipx install "$WHEEL"
        env:
          WHEEL: ${{ vars.WAITSCOPE_WHEEL }}
      - run: waitscope check kernels --baseline waitscope-baseline.json --format sarif > waitscope.sarif
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() }}
        with:
          sarif_file: waitscope.sarif

name: Benchmarks

on:
  push:
    tags: ["v*"]
  schedule:
    - cron: "17 3 1 * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  compare:
    runs-on: ubuntu-latest
    timeout-minutes: 300
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: python -m pip install ".[test]" eval7 pygambit
      - name: Install LiteEFG, which builds from source
        run: python -m venv "$RUNNER_TEMP/lite" && "$RUNNER_TEMP/lite/bin/pip" install LiteEFG open-spiel
      - name: Run them all, beside every peer but postflop-solver
        run: python bench/run.py --liteefg "$RUNNER_TEMP/lite/bin/python"
      # A missed target fails the job, and its table is published all the same.
      - if: ${{ !cancelled() }}
        run: cat docs/benchmarks.md >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: benchmarks
          path: |
            docs/benchmarks.md
            docs/images

name: Wheels

on:
  push:
    tags: ["v*"]
  pull_request:
    paths: [setup.py, pyproject.toml, MANIFEST.in, "src/**.h", .github/workflows/wheels.yml]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheels:
    name: ${{ matrix.build }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-latest, build: manylinux_x86_64 }
          - { runner: ubuntu-latest, build: musllinux_x86_64 }
          - { runner: ubuntu-24.04-arm, build: manylinux_aarch64 }
          - { runner: ubuntu-24.04-arm, build: musllinux_aarch64 }
          - { runner: macos-15-intel, build: macosx_x86_64 }
          - { runner: macos-latest, build: macosx_arm64 }
          - { runner: windows-latest, build: win_amd64 }
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: python -m pip install "cibuildwheel==4.*"
      - run: python -m cibuildwheel --output-dir dist
        env:
          CIBW_BUILD: cp3{10,11,12,13,14}-${{ matrix.build }}
      - uses: actions/upload-artifact@v7
        with:
          name: wheels-${{ matrix.build }}
          path: dist/*.whl

  sdist:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: pipx run build --sdist
      - name: Install it, and run the main job away from the checkout
        run: |
          python -m pip install dist/*.tar.gz
          cd "$RUNNER_TEMP" && regretless solve toy_poker
      - uses: actions/upload-artifact@v7
        with:
          name: sdist
          path: dist/*.tar.gz

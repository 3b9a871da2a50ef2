# Tests on Linux, Windows and macOS. For a tag such as v1.2.3, attaches binaries to its release.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  CARGO_INCREMENTAL: "0"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - run: cargo test --locked --features cluster --no-fail-fast

  build:
    if: github.ref_type == 'tag'
    strategy:
      matrix:
        include:
          # In Debian 12, so that the binary asks for an older glibc than the runner's.
          - { os: ubuntu-latest, container: "rust:1-bookworm", target: x86_64-unknown-linux-gnu }
          # With the C runtime inside, so that users need not install it.
          - { os: windows-latest, target: x86_64-pc-windows-msvc, rustflags: -C target-feature=+crt-static }
          - { os: macos-latest, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 45
    env:
      TARGET: ${{ matrix.target }}
      RUSTFLAGS: ${{ matrix.rustflags }}
    steps:
      - uses: actions/checkout@v7
      - run: cargo build --locked --release --features cluster --target "$TARGET"
      - name: Pack
        run: |
          name=highlander-$TARGET
          mkdir dist "$name"
          cp -R README.md LICENSE-* configs docs "$name"
          if [ "$RUNNER_OS" = Windows ]; then
            cp "target/$TARGET"/release/highlander{,-engine}.exe "$name"
            7z a "dist/$name.zip" "$name"
          else
            cp "target/$TARGET"/release/highlander{,-engine} "$name"
            tar -czf "dist/$name.tar.gz" "$name"
          fi
          "$name/highlander" tune --games 400 --out "$RUNNER_TEMP/run"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  release:
    needs: [test, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum highlander-* > SHA256SUMS
      # The tag may have been made together with its release.
      - run: gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
      - run: gh release upload "$GITHUB_REF_NAME" --clobber highlander-* SHA256SUMS

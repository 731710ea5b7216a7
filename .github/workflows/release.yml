# A tag such as v0.1.0 becomes a release with a binary for each system.
name: Release
on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # A binary needs a glibc as new as the one that it was built with. This one has 2.28, of 2018.
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu, container: "almalinux:8" }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - name: Give the container the tools that a runner has
        if: matrix.container
        run: |
          dnf install --assumeyes gcc git gzip python3 tar
          curl --proto '=https' --fail --silent --show-error https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      - uses: actions/checkout@v6
      - run: rustup toolchain install 1.95 --profile minimal --target "$TARGET" && rustup default 1.95
      - run: cargo build --profile dist --locked --target "$TARGET"
      - name: Try it in an empty folder
        if: matrix.target != 'x86_64-apple-darwin'
        run: |
          simulate="$PWD/target/$TARGET/dist/simulate"
          cd "$RUNNER_TEMP" && "$simulate" new demo --from firefight && "$simulate" check demo
      - name: See that it needs no Visual C++ Redistributable
        if: runner.os == 'Windows'
        run: if grep --ignore-case --quiet 'vcruntime140.dll' "target/$TARGET/dist/simulate.exe"; then exit 1; fi
      - run: python3 .github/notices.py "$TARGET" "target/$TARGET/dist/THIRD-PARTY-NOTICES.txt"
      - name: Pack it
        run: |
          mkdir dist && cd "target/$TARGET/dist"
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "../../../dist/simulate-$TARGET.zip" simulate.exe THIRD-PARTY-NOTICES.txt
          else
            tar czf "../../../dist/simulate-$TARGET.tar.gz" simulate THIRD-PARTY-NOTICES.txt
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist/*

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}

# Checks the balance of this folder on every push and pull request.
name: Balance
on: [push, pull_request]

permissions:
  contents: read

env:
  # The one place that says where `simulate` is installed from. Put the git URL of your copy of Needed Roll here,
  # or in a repository variable called SIMULATE_SOURCE.
  SIMULATE_SOURCE: ${{ vars.SIMULATE_SOURCE }}

jobs:
  balance:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - id: source
        name: Find simulate
        run: |
          test -n "$SIMULATE_SOURCE" || { echo "::error::Set SIMULATE_SOURCE in .github/workflows/balance.yml"; exit 1; }
          echo "commit=$(git ls-remote "$SIMULATE_SOURCE" HEAD | cut -f1)" >> "$GITHUB_OUTPUT"
      - id: cache
        uses: actions/cache/restore@v5
        with:
          path: ~/.cargo/bin/simulate
          key: simulate-${{ steps.source.outputs.commit }}
      - if: steps.cache.outputs.cache-hit != 'true'
        run: rustup update stable && cargo install --locked --git "$SIMULATE_SOURCE"
      # Saved before the check, so that a check that fails does not cost the next run another build.
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v5
        with:
          path: ~/.cargo/bin/simulate
          key: ${{ steps.cache.outputs.cache-primary-key }}
      - run: simulate check . --markdown "$GITHUB_STEP_SUMMARY"

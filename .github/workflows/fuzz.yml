# Fuzzes each pull request briefly, grows the corpus every night, and prunes it once a week.
name: Fuzz
on:
  pull_request:
  workflow_dispatch:
  schedule:
    - cron: "17 1 * * *"
    - cron: "17 5 * * 0"
permissions: read-all
jobs:
  fuzz:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        sanitizer: [address, undefined]
    env:
      MODE: >-
        ${{ github.event_name == 'pull_request' && 'code-change'
        || github.event.schedule == '17 5 * * 0' && 'prune' || 'batch' }}
    steps:
      # The actions read the base image from project.yaml, so it must be there first.
      - uses: actions/checkout@v4
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c++
          sanitizer: ${{ matrix.sanitizer }}
          github-token: ${{ secrets.GITHUB_TOKEN }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          sanitizer: ${{ matrix.sanitizer }}
          github-token: ${{ secrets.GITHUB_TOKEN }}
          mode: ${{ env.MODE }}
          fuzz-seconds: ${{ env.MODE == 'batch' && 3600 || 600 }}

name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    # Debian 12, like the image: the tests' engine figures are those of its Stockfish.
    container:
      image: python:3.11-bookworm
      options: --init
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # The install check clones the checkout.
      - run: git config --global --add safe.directory '*'
      - run: .ci/run

  image:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
      - run: docker compose config --quiet
        env:
          DISCORD_TOKEN: unused
      - run: docker build --tag guesselo .
      - name: Score a game in a hardened container
        run: >-
          docker run --rm --read-only --tmpfs /tmp --network none --cap-drop ALL
          guesselo guesselo guess example --card /tmp/card.png

name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

env:
  DOTNET_NOLOGO: 1
  DOTNET_CLI_TELEMETRY_OPTOUT: 1

jobs:
  checks:
    name: .ci/run
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    container:
      image: node:20-bookworm
      # The arm64 emulator mounts file systems in namespaces of its own.
      options: --init --privileged
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/debian-tools
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run
        env:
          SHARPSTEP_CI_MINUTES: 115

  hardware:
    name: The debugger's tests on ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        runner: [windows-2022, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/setup-dotnet@v4
        with:
          dotnet-version: 10.0.x
      - name: Let the tests read the memory of programs that they attach to
        if: runner.os == 'Linux'
        run: sudo sysctl kernel.yama.ptrace_scope=0
      - run: node scripts/setup.mjs
      - run: npx mocha --parallel --jobs 2 "test/debugger/**/*.test.ts"
      - run: node scripts/test-runtimes.mjs 8 11

  packages:
    if: github.ref_type == 'tag'
    needs: checks
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    # The packages need the glibc of the system that they are made on, or a later one.
    container: node:20-bookworm
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/debian-tools
      - name: Check that the tag is the version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: for target in linux-x64 linux-arm64 win32-x64; do npm run package -- --target "$target"; done
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: |
            sharpstep-*.vsix
            sharpstep-*.tgz
          if-no-files-found: error

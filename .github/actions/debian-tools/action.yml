name: Debian's tools
description: Installs the .NET SDK and the compilers for all platforms into a container of Debian 12.
runs:
  using: composite
  steps:
    - shell: bash
      run: |
        git config --global --add safe.directory "$GITHUB_WORKSPACE"
        apt-get update -qq
        apt-get install -qq -y cmake g++-aarch64-linux-gnu g++-mingw-w64-x86-64-posix
    - uses: actions/setup-dotnet@v4
      with:
        dotnet-version: 10.0.x

# Tests the scenes against their goldens in two shards, and keeps one report as the artifact "tessera-report".
#
# Say where tessera comes from, with one of these repository variables:
#   TESSERA_DEB_URL  a package made by tessera's scripts/package, which is the quick way
#   TESSERA_GIT_URL  a Git repository of tessera to build; TESSERA_GIT_REF may name a tag or a branch
#
# To accept changed pictures, unpack the report, and at the top of your checkout run: tessera approve --results FOLDER
name: tessera
on: [push, pull_request]
permissions:
  contents: read
env:
  TESSERA_SCENES: scenes
  DEBIAN_FRONTEND: noninteractive

jobs:
  package:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - name: Fetch or build tessera
        env:
          TESSERA_DEB_URL: ${{ vars.TESSERA_DEB_URL }}
          TESSERA_GIT_URL: ${{ vars.TESSERA_GIT_URL }}
          TESSERA_GIT_REF: ${{ vars.TESSERA_GIT_REF }}
        run: |
          apt-get update && apt-get install -y --no-install-recommends ca-certificates curl git
          if [ -n "$TESSERA_DEB_URL" ]; then
            curl --fail --location --output tessera.deb "$TESSERA_DEB_URL"
          else
            git clone --depth 1 ${TESSERA_GIT_REF:+--branch "$TESSERA_GIT_REF"} \
              "${TESSERA_GIT_URL:?set the variable TESSERA_DEB_URL or TESSERA_GIT_URL}" /tmp/tessera
            cp "$(/tmp/tessera/scripts/package)" tessera.deb
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: tessera-package
          path: tessera.deb

  test:
    needs: package
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2] # Lengthen this list for more machines.
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: tessera-package
      - run: apt-get update && apt-get install -y --no-install-recommends ./tessera.deb
      - run: tessera test "$TESSERA_SCENES" --shard ${{ matrix.shard }}/${{ strategy.job-total }} --results shard
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: tessera-shard-${{ matrix.shard }}
          path: shard
          overwrite: true

  report:
    needs: [package, test]
    if: ${{ !cancelled() && needs.package.result == 'success' }}
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: tessera-*
      - run: apt-get update && apt-get install -y --no-install-recommends ./tessera-package/tessera.deb
      # This fails if a test failed or a shard is missing.
      - run: tessera merge tessera-shard-* --results test-results
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: tessera-report
          path: test-results
          overwrite: true

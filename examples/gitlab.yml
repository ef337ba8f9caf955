# Tests the scenes against their goldens in two shards, and keeps one report as the artifact "tessera-report".
#
# Say where tessera comes from, with one of these CI/CD variables:
#   TESSERA_DEB_URL  a package made by tessera's scripts/package, which is the quick way
#   TESSERA_GIT_URL  a Git repository of tessera to build; TESSERA_GIT_REF may name a tag or a branch
#
# To accept changed pictures, unpack the report, and at the top of your checkout run: tessera approve --results FOLDER
.tessera:
  image: debian:12
  variables:
    TESSERA_SCENES: scenes
    DEBIAN_FRONTEND: noninteractive
  before_script:
    - apt-get update && apt-get install -y --no-install-recommends ./tessera.deb

tessera-package:
  extends: .tessera
  needs: []
  before_script:
    - apt-get update && apt-get install -y --no-install-recommends ca-certificates curl git
  script:
    - |
      if [ -n "$TESSERA_DEB_URL" ]; then
        curl --fail --location --output tessera.deb "$TESSERA_DEB_URL"
      else
        git clone --depth 1 ${TESSERA_GIT_REF:+--branch "$TESSERA_GIT_REF"} \
          "${TESSERA_GIT_URL:?set the variable TESSERA_DEB_URL or TESSERA_GIT_URL}" /tmp/tessera
        cp "$(/tmp/tessera/scripts/package)" tessera.deb
      fi
  artifacts:
    paths: [tessera.deb]
    expire_in: 1 day

tessera-test:
  extends: .tessera
  needs: [tessera-package]
  parallel: 2 # Raise this for more machines.
  script:
    - tessera test "$TESSERA_SCENES" --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --results "tessera-shard-$CI_NODE_INDEX"
  artifacts:
    when: always
    paths: ["tessera-shard-*/"]
    expire_in: 1 day

tessera-report:
  extends: .tessera
  needs: [tessera-package, tessera-test]
  when: always
  script:
    # This fails if a test failed or a shard is missing.
    - tessera merge tessera-shard-* --results test-results
  artifacts:
    name: tessera-report
    when: always
    paths: [test-results/]
    reports:
      junit: test-results/junit.xml

name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  version:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v4
      - name: Check that the tag names the package's version
        run: |
          expected="v$(node --print 'require("./package.json").version')"
          if [[ $GITHUB_REF_NAME != "$expected" ]]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but package.json needs $expected. Change one of them."
            exit 1
          fi

  test:
    needs: version
    uses: ./.github/workflows/ci.yml

  publish:
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
      # npm signs the provenance statement with this job's identity.
      id-token: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          registry-url: https://registry.npmjs.org
      - name: Name this repository in package.json, as provenance requires
        run: npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
      - name: Name the owner in mcpName, by which the MCP registry checks who owns the package
        run: npm pkg set "mcpName=io.github.$GITHUB_REPOSITORY_OWNER/webtrawl"
      - run: npm ci
      - name: Publish, keeping a prerelease off the "latest" tag
        run: |
          if [[ $GITHUB_REF_NAME == *-* ]]; then channel=next; else channel=latest; fi
          npm publish --provenance --access public --tag "$channel"
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}

# The HTTP service, with Chromium and tesseract. compose.yaml has the options that Chromium's sandbox needs.
FROM node:24-bookworm-slim AS build
WORKDIR /source
COPY . .
# npm pack installs the build's tools and builds, through the package's prepare script.
RUN npm pack \
 && npm install --global --prefix /opt/webtrawl --no-audit --no-fund ./webtrawl-*.tgz bullmq@6 ioredis@6

FROM node:24-bookworm-slim
# Debian replaces Chromium with each security fix, so a pinned version would soon fail to install.
# hadolint ignore=DL3008
RUN apt-get update \
 && apt-get install --yes --no-install-recommends \
      ca-certificates chromium fonts-liberation tesseract-ocr tesseract-ocr-eng tini \
 && rm -rf /var/lib/apt/lists/* \
 && install --directory --owner node --group node /data
COPY --from=build /opt/webtrawl /opt/webtrawl
ENV PATH=/opt/webtrawl/bin:$PATH \
    XDG_CACHE_HOME=/data/cache \
    XDG_CONFIG_HOME=/data/config \
    XDG_DATA_HOME=/data/share
# The base image's user "node", by number so that Kubernetes can tell that it is not root.
USER 1000:1000
WORKDIR /data
VOLUME /data
EXPOSE 8931
HEALTHCHECK --start-period=20s --timeout=10s \
  CMD ["node", "--eval", "fetch('http://127.0.0.1:8931/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
# tini reaps the processes that Chromium leaves behind, which Node does not do as process 1.
ENTRYPOINT ["tini", "--", "webtrawl"]
CMD ["serve", "--http", "--host", "0.0.0.0", "--port", "8931"]

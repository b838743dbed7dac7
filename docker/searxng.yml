# SearXNG's settings for compose.yaml. Its secret key comes from SEARXNG_SECRET.
use_default_settings: true
search:
  # webtrawl asks for JSON, which SearXNG refuses by default.
  formats: [html, json]
server:
  # The limiter blocks programs, and this instance has no published port.
  limiter: false

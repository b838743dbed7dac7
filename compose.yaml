# webtrawl on http://localhost:8931, searching through a SearXNG of its own.
services:
  webtrawl:
    build: .
    restart: unless-stopped
    depends_on: [searxng]
    ports: ["127.0.0.1:8931:8931"]
    environment:
      WEBTRAWL_TOKEN: ${WEBTRAWL_TOKEN:?set it to the output of openssl rand -hex 32}
      # Other containers call http://webtrawl:8931.
      WEBTRAWL_PUBLIC_HOSTS: ${WEBTRAWL_PUBLIC_HOSTS:-webtrawl}
      WEBTRAWL_SEARCH: searxng
      SEARXNG_URL: http://searxng:8080
    volumes: ["data:/data"]
    # Chromium's sandbox makes a user namespace and calls chroot in it. Docker's seccomp profile lets those calls through
    # only in a container that is allowed these two capabilities. The service holds neither, because it is not root,
    # and no-new-privileges stops it gaining them. The cost is that the profile then also passes calls such as mount and
    # bpf to the kernel's own checks. To do without rendering, remove cap_add and set WEBTRAWL_RENDER to never.
    cap_drop: [ALL]
    cap_add: [SYS_ADMIN, SYS_CHROOT]
    security_opt: ["no-new-privileges:true"]
    # On SIGTERM the service answers its running calls, which can take longer than Docker's 10 seconds.
    stop_grace_period: 1m

  searxng:
    image: searxng/searxng:latest
    restart: unless-stopped
    environment:
      SEARXNG_SECRET: ${SEARXNG_SECRET:?set it to the output of openssl rand -hex 32}
    volumes: ["./docker/searxng.yml:/etc/searxng/settings.yml:ro"]

volumes:
  data:

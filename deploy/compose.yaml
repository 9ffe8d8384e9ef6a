# Pincer, a Chrome of its own and HTTPS. Put PINCER_DOMAIN and the keys in a .env beside this file.
# All three share Caddy's network, so the gateway and Chrome's debugging port listen on loopback alone.
name: pincer

x-behind-caddy: &behind-caddy
  build: ..
  restart: unless-stopped
  network_mode: service:caddy
  depends_on:
    caddy: { condition: service_started, restart: true }

services:
  caddy:
    image: caddy:2
    restart: unless-stopped
    command: caddy reverse-proxy --from ${PINCER_DOMAIN:?Set PINCER_DOMAIN in .env} --to 127.0.0.1:19001
    ports: ["80:80", "443:443"]
    volumes: [certificates:/data]

  pincer:
    <<: *behind-caddy
    # Containers stop in the reverse of this order, so Chrome is still there for the rows in flight.
    depends_on:
      caddy: { condition: service_started, restart: true }
      chrome: { condition: service_started }
    env_file: .env
    environment:
      PINCER_HOST: 127.0.0.1
      PINCER_PUBLIC_URL: https://${PINCER_DOMAIN}
      PINCER_CDP_URL: http://127.0.0.1:9222
    volumes: [home:/data, files:/data/files]
    # Rows in flight are finished first.
    stop_grace_period: 90s

  chrome:
    <<: *behind-caddy
    entrypoint: [tini, --, sh, -c]
    # A lock left under another container's host name would keep Chrome from starting. Chrome keeps session cookies only
    # for a session that it restores, and without the Sessions folders it restores no tabs.
    command:
      - >-
        rm -rf /data/Singleton* /data/Default/Sessions /data/Default/Sessions_Encrypted &&
        exec chromium --headless --remote-debugging-port=9222 --user-data-dir=/data --window-size=1280,800
        --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update
        --disable-sync --restore-last-session --enable-aggressive-domstorage-flushing
    # At SIGTERM Chrome leaves at once, and loses the cookies of the last half minute.
    stop_signal: SIGINT
    # Chrome's sandbox needs namespaces, which Docker otherwise denies.
    cap_add: [SYS_ADMIN]
    shm_size: 1gb
    # Uploads and downloads pass through files, so both see those at one path.
    volumes: [logins:/data, files:/data/files]
    healthcheck:
      test: [CMD, curl, -fsS, "http://127.0.0.1:9222/json/version"]

volumes:
  certificates:
  files:
  home:
  logins:

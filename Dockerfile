FROM debian:bookworm-slim

RUN apt-get update \
  && apt-get install -y --no-install-recommends \
    ca-certificates chromium chromium-sandbox curl fonts-liberation fonts-noto-cjk fonts-noto-color-emoji tini \
  && rm -rf /var/lib/apt/lists/* \
  && useradd --uid 1000 --create-home pincer \
  && install -d -o pincer -g pincer -m 700 /data /data/files

COPY --from=oven/bun:1.5.0 /usr/local/bin/bun /usr/local/bin/bun

WORKDIR /opt/pincer
COPY package.json bun.lock bunfig.toml tsconfig.json ./
RUN bun install --production --frozen-lockfile --ignore-scripts \
  && rm -rf /root/.bun node_modules/@oven \
  && printf '#!/bin/sh\nexec bun --config=/opt/pincer/bunfig.toml /opt/pincer/src/main.ts "$@"\n' > /usr/local/bin/pincer \
  && chmod +x /usr/local/bin/pincer
COPY migrations migrations
COPY skills skills
COPY src src

USER pincer
ENV PINCER_HOME=/data PINCER_HOST=0.0.0.0
VOLUME /data
EXPOSE 19001
HEALTHCHECK --start-period=20s CMD ["curl", "-fsS", "http://127.0.0.1:19001/healthz"]
ENTRYPOINT ["tini", "--", "pincer"]
CMD ["serve"]

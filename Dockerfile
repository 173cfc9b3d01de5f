FROM rust:1.95-bookworm AS build
WORKDIR /source
# All of it, since crates/server has links into migrations/ and examples/.
COPY . .
RUN cargo build --release --locked --bin manifestry

FROM debian:bookworm-slim AS base
# curl runs the health check; the certificates are for webhooks and for Postgres over TLS.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /source/target/release/manifestry /usr/local/bin/manifestry

# `docker build --target pipeline .` makes the image for the jobs of examples/fleet. A CI service starts its own shell in
# it and writes to a folder of its own, so this one has no entrypoint and runs as root.
FROM base AS pipeline
RUN apt-get update \
    && apt-get install -y --no-install-recommends git jq \
    && rm -rf /var/lib/apt/lists/*
COPY --from=ghcr.io/getsops/sops:v3.13.3-alpine /usr/local/bin/sops /usr/local/bin/sops

# The last stage is the default.
FROM base AS server
RUN install -d -o 65532 -g 65532 /data
USER 65532:65532
WORKDIR /data
VOLUME /data
# The service refuses this address until it has a token: set MANIFESTRY_ADMIN_TOKEN.
ENV MANIFESTRY_LISTEN=0.0.0.0:8080
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=3s CMD ["curl", "-fsS", "http://127.0.0.1:8080/readyz"]
ENTRYPOINT ["manifestry"]
CMD ["serve"]

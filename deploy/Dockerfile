# From the repository's root:
#   docker build -f deploy/Dockerfile -t dailyalpha .
#   docker build -f deploy/Dockerfile --target trainer -t dailyalpha:trainer .
FROM golang:1.27-trixie AS build
RUN apt-get update && apt-get install -y --no-install-recommends python3-pip
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=devel
RUN deploy/assemble.sh /opt/dailyalpha "$VERSION"

FROM debian:trixie-slim AS base
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates libstdc++6 && rm -rf /var/lib/apt/lists/* \
 && groupadd --gid 10001 dailyalpha && useradd --uid 10001 --gid 10001 --home-dir /tmp --no-create-home dailyalpha \
 && install -d -o 10001 -g 10001 /workspace
ENV PATH=/opt/dailyalpha:$PATH
COPY --from=build /opt/dailyalpha /opt/dailyalpha
WORKDIR /workspace
ENTRYPOINT ["dailyalpha"]

FROM base AS trainer
# The distribution's Python is too old for the trainer.
COPY --from=python:3.15-slim-trixie /usr/local /usr/local
RUN apt-get update && apt-get install -y --no-install-recommends libgomp1 libffi8 libsqlite3-0 && rm -rf /var/lib/apt/lists/* && ldconfig
ENV XDG_CACHE_HOME=/opt/cache
RUN PIP_NO_CACHE_DIR=1 UV_NO_CACHE=1 dailyalpha setup --trainer
USER 10001:10001
CMD ["train"]

FROM base AS engine
USER 10001:10001
EXPOSE 9480
CMD ["serve", "--log-format", "json"]

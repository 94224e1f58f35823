ARG BASE=debian:12-slim

FROM ${BASE} AS build
WORKDIR /src
COPY scripts/install scripts/
RUN scripts/install build
COPY . .
RUN scripts/build && cpack --config build/CPackConfig.cmake -B /package

FROM ${BASE}
COPY --from=build /package/*.deb /tmp/
RUN apt-get update -qq \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends /tmp/*.deb \
    && rm -rf /tmp/*.deb /var/lib/apt/lists/* /var/cache/apt/archives/*.deb \
    && useradd --uid 1000 --create-home skewlab \
    && install -d -o skewlab /runs
USER skewlab
WORKDIR /home/skewlab
CMD ["skewlab", "run", "--listen", "0.0.0.0"]

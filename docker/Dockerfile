# From the repository's root: docker build -f docker/Dockerfile -t ut2004-smith .
FROM python:3.11-slim-bookworm

# A JDK and not a JRE, because the shim is compiled against the user's own Pogamut.
RUN apt-get update \
    && apt-get install -y --no-install-recommends default-jdk-headless \
    && rm -rf /var/lib/apt/lists/*

COPY . /source
RUN pip install --no-cache-dir '/source[cluster]' \
    && install -m 755 /source/docker/overnight.sh /usr/local/bin/smith-overnight

# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 1000 --create-home smith \
    && install -d -o smith -g smith /cache /runs
USER 1000
ENV SMITH_CACHE=/cache MPLCONFIGDIR=/cache/matplotlib PYTHONUNBUFFERED=1
WORKDIR /runs

CMD ["smith", "--help"]

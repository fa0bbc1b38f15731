# See docs/guide/servers.md. Inside a container, a server must listen on every interface to be reached at all.
# What keeps it private is that every port is published on 127.0.0.1 alone.
name: smith

x-smith: &smith
  build:
    context: ..
    dockerfile: docker/Dockerfile
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes:
    - cache:/cache
    - runs:/runs

# It says QUIT, since a game that misses closed sockets would fill the control port's ten places in minutes.
x-listening: &listening
  test:
    - CMD
    - python
    - -c
    - import socket; s = socket.create_connection(('127.0.0.1', 3001), 5); s.sendall(b'QUIT\r\n'); s.makefile('rb').read()
  interval: 30s
  start_period: 10m

services:
  mock:
    <<: *smith
    command: smith mock --host 0.0.0.0 --port 3000 --speed ${MOCK_SPEED:-1}
    healthcheck: *listening
    ports:
      - 127.0.0.1:3000-3002:3000-3002

  overnight:
    <<: *smith
    command: smith-overnight /runs/${RUN:-mock} mock ${HOURS:-8} ${EVOLVE:-smith --seconds 120}
    depends_on:
      mock: {condition: service_healthy}

  viewer:
    <<: *smith
    command: smith watch --server mock --host 0.0.0.0 --port 8204 --no-browser
    depends_on:
      mock: {condition: service_healthy}
    ports:
      - 127.0.0.1:8204:8204

  # The control port runs console commands for anyone, so only the ports for the game's clients are published.
  game:
    <<: *smith
    profiles: [game]
    command: smith server --game-dir /game --map ${MAP:-DM-TrainingDay}
    healthcheck: *listening
    volumes:
      - cache:/cache
      - type: bind
        source: ${UT2004_DIR:-./ut2004}
        target: /game
        read_only: true
        bind: {create_host_path: false}
    ports:
      - 127.0.0.1:7777-7778:7777-7778/udp

  game-overnight:
    <<: *smith
    profiles: [game]
    command: smith-overnight /runs/${RUN:-game} game ${HOURS:-8} ${EVOLVE:-smith --seconds 120}
    environment:
      POGAMUT_HOME: /pogamut
    volumes:
      - cache:/cache
      - runs:/runs
      - ${POGAMUT_DIR:-./pogamut}:/pogamut:ro
    depends_on:
      game: {condition: service_healthy}

  game-viewer:
    <<: *smith
    profiles: [game]
    command: smith watch --server game --host 0.0.0.0 --port 8205 --no-browser
    depends_on:
      game: {condition: service_healthy}
    ports:
      - 127.0.0.1:8205:8205

volumes:
  cache:
  runs:

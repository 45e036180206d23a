# Put DISCORD_TOKEN in .env, then: docker compose up --detach --scale worker=2
x-guesselo: &guesselo
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 60s
  depends_on:
    redis:
      condition: service_healthy
  healthcheck:
    test: ["CMD", "guesselo", "health"]
    interval: 30s
    timeout: 10s
    start_period: 180s

# A name with no value is taken from .env or the shell. Paths on the host are left out.
x-both: &both
  REDIS_URL: redis://redis:6379/0
  GUESSELO_HEALTH_PORT: "9400"
  GUESSELO_MODEL:
  GUESSELO_CORES:
  GUESSELO_ENGINE_NODES:
  GUESSELO_LOG_FORMAT:

services:
  redis:
    image: redis:7-alpine
    user: redis
    # The bot's database holds the unanswered jobs, so Redis needs no disk.
    command: ["redis-server", "--save", "", "--appendonly", "no"]
    restart: unless-stopped
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 5s

  bot:
    <<: *guesselo
    command: ["guesselo", "bot"]
    environment:
      <<: *both
      DISCORD_TOKEN: ${DISCORD_TOKEN:?Put DISCORD_TOKEN in .env}
      DISCORD_API_URL:
      DISCORD_GATEWAY_URL:
      LICHESS_URL:
      LICHESS_TOKEN:
      CHESSCOM_URL:
      TWITCH_URL:
      GUESSELO_DATA: /data
      GUESSELO_CONTACT:
      GUESSELO_TIMEOUT:
      GUESSELO_FILL_POOL:
      GUESSELO_SHOW_PORT:
      GUESSELO_SHOW_HOST:
      GUESSELO_SHOW_URL:
    volumes:
      - data:/data

  worker:
    <<: *guesselo
    command: ["guesselo", "worker", "--concurrency", "1"]
    environment: *both

volumes:
  data:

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
    start_period: 90s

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
    env_file:
      - path: .env
        required: false
    environment:
      DISCORD_TOKEN: ${DISCORD_TOKEN:?Put DISCORD_TOKEN in .env}
      REDIS_URL: redis://redis:6379/0
      GUESSELO_DATA: /data
      GUESSELO_HEALTH_PORT: "9400"
    volumes:
      - data:/data

  worker:
    <<: *guesselo
    command: ["guesselo", "worker", "--concurrency", "1"]
    environment:
      REDIS_URL: redis://redis:6379/0
      GUESSELO_HEALTH_PORT: "9400"
      GUESSELO_ENGINE_NODES: ${GUESSELO_ENGINE_NODES:-}

volumes:
  data:

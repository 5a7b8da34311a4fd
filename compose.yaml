# PostgreSQL and two replicas behind nginx. docs/team.md says what goes in .env and deploy/certs.
name: sidescope

x-replica: &replica
  build: .
  command: [serve, --host, 0.0.0.0, --public-url, '${PUBLIC_URL:?Set PUBLIC_URL in .env}']
  env_file: .env
  environment:
    DATABASE_URL: postgres://sidescope@postgres/sidescope
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
  depends_on:
    postgres: { condition: service_healthy }
  stop_grace_period: 30s
  restart: unless-stopped
  cap_drop: [ALL]

services:
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: sidescope
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    # A failed statement's details can quote a row, and so a prompt.
    command: [postgres, -c, log_error_verbosity=terse]
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, sidescope]
      interval: 5s
    restart: unless-stopped

  replica-1: *replica
  replica-2: *replica

  nginx:
    image: nginx:stable
    ports:
      - '443:8443'
    volumes:
      - ./deploy/nginx.conf:/etc/nginx/conf.d/default.conf:ro
      - ./deploy/tls.conf:/etc/nginx/sidescope-tls.conf:ro
      - ./deploy/certs:/etc/nginx/certs:ro
    # nginx looks the replicas' addresses up when it starts.
    depends_on:
      replica-1: { condition: service_healthy, restart: true }
      replica-2: { condition: service_healthy, restart: true }
    restart: unless-stopped

volumes:
  database:

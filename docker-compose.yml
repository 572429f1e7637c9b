services:
  app:
    build: .
    restart: unless-stopped
    ports:
      - "127.0.0.1:8000:8000"
    environment:
      DATABASE_URL: postgres://marchwarden@%2Fvar%2Frun%2Fpostgresql/marchwarden
      MARCHWARDEN_URL: ${MARCHWARDEN_URL:-}
      # Only this host can reach the port, and its address inside Docker varies.
      MARCHWARDEN_PROXY: "*"
      TZ: ${TZ:-UTC}
    volumes:
      - data:/data
      - socket:/var/run/postgresql
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:17
    restart: unless-stopped
    # It has no network at all, so it needs no password: the shared socket is the only way in.
    network_mode: none
    environment:
      POSTGRES_USER: marchwarden
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes:
      - database:/var/lib/postgresql/data
      - socket:/var/run/postgresql
    healthcheck:
      # Over loopback, since the socket already answers while the first start is still setting up.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "marchwarden"]
      interval: 5s
      retries: 20

volumes:
  data:
  database:
  socket:

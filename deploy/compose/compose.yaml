# One engine and its servers on one machine. Run ./make-secrets.sh first; docs/deploy.md has the rest.
name: dailyalpha

services:
  engine:
    build: {context: ../.., dockerfile: deploy/Dockerfile}
    command: [serve, --log-format, json]
    restart: unless-stopped
    stop_grace_period: 1m
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    tmpfs: [/tmp]
    ports: ["127.0.0.1:9480:9480"]
    volumes:
      - workspace:/workspace
      - ./dailyalpha.yaml:/workspace/dailyalpha.yaml:ro
    secrets: [clickhouse-password, monitor-token]
    depends_on:
      kafka: {condition: service_healthy}
      clickhouse: {condition: service_healthy}

  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    volumes: [kafka:/var/lib/kafka/data]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      # A client is sent on to the advertised address, which differs between the containers and the host.
      KAFKA_LISTENERS: CONTAINERS://:19092,HOST://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: CONTAINERS://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: CONTAINERS:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: CONTAINERS
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_LOG_RETENTION_HOURS: 504 # three weeks outlast the longest holiday
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:19092", --list]
      interval: 30s
      timeout: 20s
      start_period: 2m

  clickhouse:
    image: clickhouse/clickhouse-server:26.7
    restart: unless-stopped
    ports: ["127.0.0.1:9000:9000", "127.0.0.1:8123:8123"]
    volumes: [clickhouse:/var/lib/clickhouse]
    ulimits: {nofile: 262144}
    environment:
      CLICKHOUSE_USER: dailyalpha
      CLICKHOUSE_PASSWORD_FILE: /run/secrets/clickhouse-password
    secrets: [clickhouse-password]
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:8123/ping"]
      interval: 10s
      start_period: 1m

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - prometheus:/prometheus
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../prometheus/alerts.yml:/etc/prometheus/alerts.yml:ro
    secrets: [monitor-token]

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - grafana:/var/lib/grafana
      - ./grafana-datasource.yaml:/etc/grafana/provisioning/datasources/dailyalpha.yaml:ro
      - ./grafana-dashboards.yaml:/etc/grafana/provisioning/dashboards/dailyalpha.yaml:ro
      - ../grafana/dailyalpha.json:/etc/grafana/dashboards/dailyalpha.json:ro
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /run/secrets/grafana-password
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
    secrets: [grafana-password]

volumes: {workspace: {}, kafka: {}, clickhouse: {}, prometheus: {}, grafana: {}}

secrets:
  clickhouse-password: {file: secrets/clickhouse-password}
  grafana-password: {file: secrets/grafana-password}
  monitor-token: {file: secrets/monitor-token}

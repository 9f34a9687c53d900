sinks: [kafka, clickhouse]
kafka:
  brokers: ["kafka:19092"]
clickhouse:
  addresses: ["clickhouse:9000"]
  user: dailyalpha
  password: {file: /run/secrets/clickhouse-password}
monitor:
  listen: 0.0.0.0:9480
  token: {file: /run/secrets/monitor-token}

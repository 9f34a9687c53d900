images:
  engine: registry.example.com/dailyalpha:0.1.0
  trainer: registry.example.com/dailyalpha:0.1.0-trainer
secret: dailyalpha
sharedClaim: dailyalpha-shared
settings:
  kafka:
    brokers: ["kafka.example.com:9092"]
  clickhouse:
    addresses: ["clickhouse.example.com:9000"]
    user: dailyalpha
    password: {file: /run/secrets/dailyalpha/clickhouse-password}

global: {scrape_interval: 15s, evaluation_interval: 15s}
rule_files: [alerts.yml]
scrape_configs:
  - job_name: dailyalpha
    authorization: {credentials_file: /run/secrets/monitor-token}
    static_configs:
      - targets: ["engine:9480"]

apiVersion: 1
providers:
  - {name: dailyalpha, type: file, options: {path: /etc/grafana/dashboards}}

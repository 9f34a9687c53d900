# promtool test rules deploy/prometheus/alerts_outage_test.yml
rule_files: [alerts.yml]
evaluation_interval: 1h
group_eval_order: [dailyalpha-shifts, dailyalpha]
tests:
  - name: an engine that has been dead for a month is still missed, and only in a shift
    interval: 1h
    input_series:
      - series: 'up{job="dailyalpha", instance="a"}'
        values: 1 0x730
      - series: 'dailyalpha_shift_start_timestamp_seconds{job="dailyalpha", instance="a", shift="40"}'
        values: 2592000 stale # 720h
      - series: 'dailyalpha_shift_end_timestamp_seconds{job="dailyalpha", instance="a", shift="40"}'
        values: 2610000 stale # 725h
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS)
        eval_time: 719h
        exp_samples: []
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 722h
        exp_samples:
          - {labels: '{alertname="DailyalphaEngineDown", instance="a"}', value: 1}
          - {labels: '{alertname="DailyalphaNoPublisher"}', value: 1}
      - expr: count by (alertname, instance) (ALERTS)
        eval_time: 726h
        exp_samples: []

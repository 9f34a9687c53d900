# promtool test rules deploy/prometheus/alerts_test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m
group_eval_order: [dailyalpha-shifts, dailyalpha]
tests:
  - name: every problem fires on duty, and none in the break that follows
    interval: 1m
    input_series:
      - series: 'dailyalpha_on_duty{job="dailyalpha", instance="a"}'
        values: 1x20 0x40
      - series: 'dailyalpha_problem{job="dailyalpha", instance="a", problem="feed_stalled"}'
        values: 1x61
      - series: 'dailyalpha_problem{job="dailyalpha", instance="a", problem="final_late"}'
        values: 1x61
      - series: 'dailyalpha_problem{job="dailyalpha", instance="a", problem="final_held_back"}'
        values: 1x61
      - series: 'dailyalpha_problem{job="dailyalpha", instance="a", problem="preview_late"}'
        values: 1x61
      - series: 'dailyalpha_problem{job="dailyalpha", instance="a", problem="scoring_failed"}'
        values: 1x61
      - series: 'dailyalpha_problem{job="dailyalpha", instance="a", problem="low_coverage"}'
        values: 1x61
      - series: 'dailyalpha_problem{job="dailyalpha", instance="a", problem="storage_failing"}'
        values: 1x61
      - series: 'dailyalpha_problem{job="dailyalpha", instance="a", problem="run_unreadable"}'
        values: 1x61
      - series: 'dailyalpha_problem{job="dailyalpha", instance="a", problem="engine_stuck"}'
        values: 1x61
      - series: 'dailyalpha_problem{job="dailyalpha", instance="a", problem="kafka_failing"}'
        values: 1x61
      - series: 'dailyalpha_problem{job="dailyalpha", instance="a", problem="sink_behind"}'
        values: 1x61
      - series: 'dailyalpha_problem{job="dailyalpha", instance="a", problem="targets_blocked"}'
        values: 1x61
      - series: 'dailyalpha_problem{job="dailyalpha", instance="a", problem="sink_refused"}'
        values: 1x61
      - series: 'dailyalpha_problem{job="dailyalpha", instance="a", problem="model_dropped"}'
        values: 1x61
      - series: 'dailyalpha_problem{job="dailyalpha", instance="a", problem="model_old"}'
        values: 1x61
      - series: 'dailyalpha_problem{job="dailyalpha", instance="a", problem="ic_decayed"}'
        values: 1x61
      - series: 'dailyalpha_problem{job="dailyalpha", instance="a", problem="no_calendar"}'
        values: 1x61
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="DailyalphaFeedStalled", instance="a"}', value: 1}
          - {labels: '{alertname="DailyalphaFinalLate", instance="a"}', value: 1}
          - {labels: '{alertname="DailyalphaFinalHeldBack", instance="a"}', value: 1}
          - {labels: '{alertname="DailyalphaPreviewLate", instance="a"}', value: 1}
          - {labels: '{alertname="DailyalphaScoringFailed", instance="a"}', value: 1}
          - {labels: '{alertname="DailyalphaLowCoverage", instance="a"}', value: 1}
          - {labels: '{alertname="DailyalphaStorageFailing", instance="a"}', value: 1}
          - {labels: '{alertname="DailyalphaRunUnreadable", instance="a"}', value: 1}
          - {labels: '{alertname="DailyalphaEngineStuck", instance="a"}', value: 1}
          - {labels: '{alertname="DailyalphaKafkaFailing", instance="a"}', value: 1}
          - {labels: '{alertname="DailyalphaSinkBehind", instance="a"}', value: 1}
          - {labels: '{alertname="DailyalphaTargetsBlocked", instance="a"}', value: 1}
          - {labels: '{alertname="DailyalphaSinkRefused", instance="a"}', value: 1}
          - {labels: '{alertname="DailyalphaModelDropped", instance="a"}', value: 1}
          - {labels: '{alertname="DailyalphaModelOld", instance="a"}', value: 1}
          - {labels: '{alertname="DailyalphaICDecayed", instance="a"}', value: 1}
          - {labels: '{alertname="DailyalphaNoCalendar", instance="a"}', value: 1}
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 21m
        exp_samples: []
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 60m
        exp_samples: []

  - name: a problem that passes at once calls nobody, and one engine's does not accuse another
    interval: 1m
    input_series:
      - series: 'dailyalpha_on_duty{job="dailyalpha", instance="a"}'
        values: 1x20
      - series: 'dailyalpha_on_duty{job="dailyalpha", instance="b"}'
        values: 1x20
      - series: 'dailyalpha_problem{job="dailyalpha", instance="a", problem="low_coverage", signal="alpha10"}'
        values: 0 1 1 0x17
      - series: 'dailyalpha_problem{job="dailyalpha", instance="b", problem="low_coverage", signal="alpha10"}'
        values: 0x4 1x15
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 2m
        exp_samples: []
    alert_rule_test:
      - alertname: DailyalphaLowCoverage
        eval_time: 10m
        exp_alerts:
          - exp_labels: {job: dailyalpha, instance: b, problem: low_coverage, signal: alpha10, severity: critical}
            exp_annotations:
              summary: Too few stocks have a bar in the newest run of alpha10
              runbook: docs/monitoring.md#runbook

  - name: an engine that dies at night is missed only in the shifts that it had announced
    interval: 1m
    input_series:
      - series: 'up{job="dailyalpha", instance="a"}'
        values: 1x4 0x200
      - series: 'dailyalpha_publisher{job="dailyalpha", instance="a"}'
        values: 1x4 stale
      - series: 'dailyalpha_shift_start_timestamp_seconds{job="dailyalpha", instance="a", shift="0"}'
        values: 3600x4 stale
      - series: 'dailyalpha_shift_end_timestamp_seconds{job="dailyalpha", instance="a", shift="0"}'
        values: 5400x4 stale
      - series: 'dailyalpha_shift_start_timestamp_seconds{job="dailyalpha", instance="a", shift="1"}'
        values: 7200x4 stale
      - series: 'dailyalpha_shift_end_timestamp_seconds{job="dailyalpha", instance="a", shift="1"}'
        values: 9000x4 stale
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 55m
        exp_samples: []
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 65m
        exp_samples:
          - {labels: '{alertname="DailyalphaEngineDown", instance="a"}', value: 1}
          - {labels: '{alertname="DailyalphaNoPublisher"}', value: 1}
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 100m
        exp_samples: []
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 125m
        exp_samples:
          - {labels: '{alertname="DailyalphaEngineDown", instance="a"}', value: 1}
          - {labels: '{alertname="DailyalphaNoPublisher"}', value: 1}
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 160m
        exp_samples: []

  - name: a standby that takes over leaves only the dead engine's alert
    interval: 1m
    input_series:
      - series: 'up{job="dailyalpha", instance="a"}'
        values: 1x4 0x20
      - series: 'dailyalpha_publisher{job="dailyalpha", instance="a"}'
        values: 1x4 stale
      - series: 'dailyalpha_publisher{job="dailyalpha", instance="b"}'
        values: 0x5 1x20
      - series: 'dailyalpha_shift_start_timestamp_seconds{job="dailyalpha", instance="a", shift="0"}'
        values: 0x4 stale
      - series: 'dailyalpha_shift_end_timestamp_seconds{job="dailyalpha", instance="a", shift="0"}'
        values: 7200x4 stale
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="DailyalphaEngineDown", instance="a"}', value: 1}

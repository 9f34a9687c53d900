# The engine judges, by its monitor settings, and these rules only say when to call someone. So an alert and the
# dashboard cannot disagree. dailyalpha_on_duty is 0 at lunch, at night and on holidays. docs/monitoring.md has the runbook.
groups:
  # An engine that is gone cannot say whether it is needed, so its last word on the coming shifts stands. These rules
  # copy it forward until each shift is past, so that it outlasts Prometheus's retention.
  - name: dailyalpha-shifts
    interval: 2m
    rules:
      - record: instance:dailyalpha_shift_start:last
        expr: |
          last_over_time(dailyalpha_shift_start_timestamp_seconds[5m])
          or on (job, instance) last_over_time(instance:dailyalpha_shift_start:last[14d]) > time() - 86400

      - record: instance:dailyalpha_shift_end:last
        expr: |
          last_over_time(dailyalpha_shift_end_timestamp_seconds[5m])
          or on (job, instance) last_over_time(instance:dailyalpha_shift_end:last[14d]) > time() - 86400

  - name: dailyalpha
    rules:
      - record: instance:dailyalpha_needed:bool
        expr: |
          max by (job, instance) (
            (instance:dailyalpha_shift_start:last <= bool time()) * (instance:dailyalpha_shift_end:last > bool time())
          )

      - alert: DailyalphaEngineDown
        expr: up == 0 and on (job, instance) instance:dailyalpha_needed:bool == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "The engine does not answer"
          runbook: docs/monitoring.md#runbook

      - alert: DailyalphaNoPublisher
        expr: max by (job) (instance:dailyalpha_needed:bool) == 1 unless on (job) dailyalpha_publisher == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "No engine publishes"
          runbook: docs/monitoring.md#runbook

      - alert: DailyalphaFeedStalled
        expr: dailyalpha_problem{problem="feed_stalled"} == 1 and on (job, instance) dailyalpha_on_duty == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "The feed has stopped in trading hours"
          runbook: docs/monitoring.md#runbook

      - alert: DailyalphaFinalLate
        expr: dailyalpha_problem{problem="final_late"} == 1 and on (job, instance) dailyalpha_on_duty == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "The final of {{ $labels.signal }} is late"
          runbook: docs/monitoring.md#runbook

      - alert: DailyalphaFinalHeldBack
        expr: dailyalpha_problem{problem="final_held_back"} == 1 and on (job, instance) dailyalpha_on_duty == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "The final is held back, since too few stocks have a bar"
          runbook: docs/monitoring.md#runbook

      - alert: DailyalphaPreviewLate
        expr: dailyalpha_problem{problem="preview_late"} == 1 and on (job, instance) dailyalpha_on_duty == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "The previews of {{ $labels.signal }} are behind the feed"
          runbook: docs/monitoring.md#runbook

      - alert: DailyalphaScoringFailed
        expr: dailyalpha_problem{problem="scoring_failed"} == 1 and on (job, instance) dailyalpha_on_duty == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.signal }} cannot be scored"
          runbook: docs/monitoring.md#runbook

      - alert: DailyalphaLowCoverage
        expr: dailyalpha_problem{problem="low_coverage"} == 1 and on (job, instance) dailyalpha_on_duty == 1
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "Too few stocks have a bar in the newest run of {{ $labels.signal }}"
          runbook: docs/monitoring.md#runbook

      - alert: DailyalphaStorageFailing
        expr: dailyalpha_problem{problem="storage_failing"} == 1 and on (job, instance) dailyalpha_on_duty == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "The workspace cannot be read or written"
          runbook: docs/monitoring.md#runbook

      - alert: DailyalphaRunUnreadable
        expr: dailyalpha_problem{problem="run_unreadable"} == 1 and on (job, instance) dailyalpha_on_duty == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "The newest run of {{ $labels.signal }} cannot be read"
          runbook: docs/monitoring.md#runbook

      - alert: DailyalphaEngineStuck
        expr: dailyalpha_problem{problem="engine_stuck"} == 1 and on (job, instance) dailyalpha_on_duty == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "The engine has stopped working, though it answers"
          runbook: docs/monitoring.md#runbook

      - alert: DailyalphaKafkaFailing
        expr: dailyalpha_problem{problem="kafka_failing"} == 1 and on (job, instance) dailyalpha_on_duty == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Kafka cannot be read"
          runbook: docs/monitoring.md#runbook

      - alert: DailyalphaSinkBehind
        expr: dailyalpha_problem{problem="sink_behind"} == 1 and on (job, instance) dailyalpha_on_duty == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "A sink lacks runs that it is owed"
          runbook: docs/monitoring.md#runbook

      - alert: DailyalphaTargetsBlocked
        expr: dailyalpha_problem{problem="targets_blocked"} == 1 and on (job, instance) dailyalpha_on_duty == 1
        for: 15m # holdings may come a little after the final
        labels: {severity: critical}
        annotations:
          summary: "An account that follows {{ $labels.signal }} has no targets to trade"
          runbook: docs/monitoring.md#runbook

      - alert: DailyalphaSinkRefused
        expr: dailyalpha_problem{problem="sink_refused"} == 1 and on (job, instance) dailyalpha_on_duty == 1
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "A sink has refused a run for good"
          runbook: docs/monitoring.md#runbook

      - alert: DailyalphaModelDropped
        expr: dailyalpha_problem{problem="model_dropped"} == 1 and on (job, instance) dailyalpha_on_duty == 1
        for: 3m
        labels: {severity: warning}
        annotations:
          summary: "A model is left out of the vote of {{ $labels.signal }}"
          runbook: docs/monitoring.md#runbook

      - alert: DailyalphaModelOld
        expr: dailyalpha_problem{problem="model_old"} == 1 and on (job, instance) dailyalpha_on_duty == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "A model of {{ $labels.signal }} is due for training"
          runbook: docs/monitoring.md#runbook

      - alert: DailyalphaICDecayed
        expr: dailyalpha_problem{problem="ic_decayed"} == 1 and on (job, instance) dailyalpha_on_duty == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The mean IC of {{ $labels.signal }} has decayed"
          runbook: docs/monitoring.md#runbook

      - alert: DailyalphaNoCalendar
        expr: dailyalpha_problem{problem="no_calendar"} == 1 and on (job, instance) dailyalpha_on_duty == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The calendar has no coming days, so a feed that never starts would raise no alert"
          runbook: docs/monitoring.md#runbook

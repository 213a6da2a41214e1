# For `promtool test rules`. `check` takes alerts.yml from docs/monitoring.md.
rule_files: [alerts.yml]
tests:
  - name: a limit alerts after five minutes, and only while it is exceeded
    interval: 1m
    input_series:
      - series: splitscope_limit_state{path="/d", limit="max-small-files", state="exceeded"}
        values: 0x4 1x9 0x9
      - series: splitscope_limit_state{path="/d", limit="max-small-files", state="within"}
        values: 1x4 0x9 1x9
    alert_rule_test:
      - { eval_time: 9m, alertname: SplitscopeLimitExceeded, exp_alerts: [] }
      - eval_time: 10m
        alertname: SplitscopeLimitExceeded
        exp_alerts:
          - exp_labels: { path: /d, limit: max-small-files, state: exceeded }
            exp_annotations: { summary: /d exceeds --max-small-files }
      - { eval_time: 22m, alertname: SplitscopeLimitExceeded, exp_alerts: [] }

  - name: a stalled stream is told from a watcher that cannot see
    interval: 1m
    input_series:
      - { series: 'splitscope_last_good_scan_timestamp_seconds{path="/stalled"}', values: 0+60x70 }
      - { series: 'splitscope_last_arrival_timestamp_seconds{path="/stalled"}', values: 0x70 }
      - { series: 'splitscope_last_good_scan_timestamp_seconds{path="/blind"}', values: 0x70 }
      - { series: 'splitscope_last_arrival_timestamp_seconds{path="/blind"}', values: 0x70 }
    alert_rule_test:
      - { eval_time: 30m, alertname: SplitscopeCannotSee, exp_alerts: [] }
      - { eval_time: 60m, alertname: SplitscopeStreamStalled, exp_alerts: [] }
      - eval_time: 61m
        alertname: SplitscopeCannotSee
        exp_alerts:
          - exp_labels: { path: /blind }
            exp_annotations: { summary: /blind has not been read whole for 30 minutes }
      - eval_time: 61m
        alertname: SplitscopeStreamStalled
        exp_alerts:
          - exp_labels: { path: /stalled }
            exp_annotations: { summary: No file has come to /stalled for an hour }

  - name: a dead watcher alerts
    interval: 1m
    input_series:
      - { series: 'up{job="splitscope", instance="127.0.0.1:9464"}', values: 1 0x9 }
    alert_rule_test:
      - { eval_time: 5m, alertname: SplitscopeDown, exp_alerts: [] }
      - eval_time: 6m
        alertname: SplitscopeDown
        exp_alerts:
          - exp_labels: { job: splitscope, instance: "127.0.0.1:9464" }
            exp_annotations: { summary: "splitscope watch at 127.0.0.1:9464 does not answer" }

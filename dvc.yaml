# The experiment: `dvc repro` runs what has changed. Its settings are in params.yaml.
stages:
  # Refuses bad settings before any work, and writes a stamp for each dataset (its card, its files and the
  # code that reads them) and each model (its section of params.yaml, runs, seed, measure and its code).
  # A stage depends on its own stamp, so a change to one model trains that model alone.
  check:
    cmd: lexshift stage check
    always_changed: true
    deps:
      - data
      - corpora
    params:
      - params.yaml:
    outs:
      - artifacts/stamps

  fetch:
    foreach: ${datasets}
    do:
      cmd: lexshift stage fetch ${item}
      deps:
        - artifacts/stamps/datasets/${item}.json
      outs:
        - artifacts/sources/${item}

  encode:
    foreach: ${datasets}
    do:
      cmd: lexshift stage encode ${item}
      deps:
        - artifacts/stamps/datasets/${item}.json
        - artifacts/sources/${item}
      outs:
        - artifacts/datasets/${item}

  train:
    matrix:
      dataset: ${datasets}
      model: ${models}
    cmd: lexshift stage train ${item.dataset} ${item.model}
    deps:
      - artifacts/stamps/models/${item.model}.json
      - artifacts/datasets/${item.dataset}
    outs:
      - artifacts/runs/${item.dataset}/${item.model}:
          persist: true # so that pulled runs are reused when only the gold or the number of runs changes

  # Applies every threshold to the stored scores.
  evaluate:
    cmd: lexshift stage evaluate
    deps:
      - artifacts/stamps/evaluation.json
      - artifacts/stamps/models
      - artifacts/datasets
      - artifacts/runs
    params:
      - datasets
      - models
      - thresholds
    outs:
      - artifacts/records

  report:
    foreach: ${datasets}
    do:
      cmd: lexshift stage report ${item}
      deps:
        - artifacts/stamps/report.json
        - artifacts/stamps/models
        - artifacts/datasets/${item}
        - artifacts/runs/${item}
      outs:
        - reports/${item}.html

  # Logs the records that MLflow lacks, then builds the tables from MLflow. DVC cannot see into MLflow, so
  # this always runs.
  compare:
    cmd: lexshift stage compare
    always_changed: true
    deps:
      - artifacts/records
    outs:
      - reports/tables

metrics:
  - reports/tables/metrics.json

plots:
  - reports/tables/plots/accuracy_by_factor.csv:
      title: Accuracy of mu - k sigma
      template: .dvc/plots/lines.json
      x: factor
      y: accuracy
      x_label: k
  - reports/tables/plots/accuracy.csv:
      title: Accuracy by threshold (optimal is an oracle)
      template: .dvc/plots/bars.json
      x: accuracy
      y: threshold

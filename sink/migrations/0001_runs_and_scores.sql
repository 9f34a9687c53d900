-- One row a publication. It is written after the scores, so it marks them as complete.
CREATE TABLE IF NOT EXISTS {{.Database}}.runs {{.OnCluster}}
(
    date Date,
    signal LowCardinality(String),
    kind LowCardinality(String),
    published_at DateTime64(6, 'Asia/Shanghai'),
    run_id String,
    expires_at DateTime('Asia/Shanghai'),
    definition String,
    as_of DateTime64(6, 'Asia/Shanghai'),
    stocks UInt32,
    coverage Float64,
    missing Array(String),
    degraded Array(String),
    degraded_details Array(String),
    provider LowCardinality(String),
    model_names Array(String),
    model_versions Array(Date),
    model_bundles Array(String),
    model_starters Array(Bool),
    model_shadows Array(Bool),
    model_weights Array(Float64),
    model_icirs Array(Float64),
    model_ics Array(UInt32)
)
ENGINE = {{.Engine "runs"}}
PARTITION BY kind
ORDER BY (date, signal, kind, published_at, run_id)
TTL expires_at DELETE WHERE kind = 'preview'
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- One row a stock and publication. The rows of a preview outlive its row in runs by an hour,
-- so that no query that saw the one finds the others half deleted.
CREATE TABLE IF NOT EXISTS {{.Database}}.scores {{.OnCluster}}
(
    date Date,
    signal LowCardinality(String),
    kind LowCardinality(String),
    published_at DateTime64(6, 'Asia/Shanghai'),
    run_id LowCardinality(String),
    expires_at DateTime('Asia/Shanghai'),
    symbol LowCardinality(String),
    score Float64,
    rank Int32,
    spread Float64,
    deviation Nullable(Float64),
    model_scores Map(LowCardinality(String), Float64)
)
ENGINE = {{.Engine "scores"}}
PARTITION BY (kind, if(kind = 'preview', date, toStartOfMonth(date)))
ORDER BY (date, signal, kind, published_at, run_id, symbol)
TTL expires_at + INTERVAL 1 HOUR DELETE WHERE kind = 'preview'
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

CREATE VIEW IF NOT EXISTS {{.Database}}.runs_history {{.OnCluster}} AS
SELECT * EXCEPT expires_at FROM {{.Database}}.runs FINAL
WHERE kind = 'final' OR expires_at > now();

CREATE VIEW IF NOT EXISTS {{.Database}}.runs_latest {{.OnCluster}} AS
SELECT * FROM {{.Database}}.runs_history
WHERE (date, signal, kind, published_at, run_id) IN (
    SELECT date, signal, kind, max((published_at, run_id)).1, max((published_at, run_id)).2
    FROM {{.Database}}.runs GROUP BY date, signal, kind
);

-- IN rather than a join: a reader's filter and the set both reach the primary key.
CREATE VIEW IF NOT EXISTS {{.Database}}.scores_history {{.OnCluster}} AS
SELECT * EXCEPT expires_at FROM {{.Database}}.scores FINAL
WHERE (date, signal, kind, published_at, run_id) IN (
    SELECT date, signal, kind, published_at, run_id FROM {{.Database}}.runs_history
);

CREATE VIEW IF NOT EXISTS {{.Database}}.scores_latest {{.OnCluster}} AS
SELECT * EXCEPT expires_at FROM {{.Database}}.scores FINAL
WHERE (date, signal, kind, published_at, run_id) IN (
    SELECT date, signal, kind, published_at, run_id FROM {{.Database}}.runs_latest
);

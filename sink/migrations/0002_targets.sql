-- One row a publication of an account's targets, blocked ones too. It is written after the positions, so it marks them as complete.
CREATE TABLE IF NOT EXISTS {{.Database}}.target_sets {{.OnCluster}}
(
    date Date,
    account LowCardinality(String),
    published_at DateTime64(6, 'Asia/Shanghai'),
    id String,
    trade_date Date,
    status LowCardinality(String),
    replaces String,
    run_id String,
    signal LowCardinality(String),
    strategy LowCardinality(String),
    holdings_date Nullable(Date),
    positions UInt32,
    equity Float64,
    cash Float64,
    blocked Array(String),
    blocked_details Array(String),
    allowed Array(String),
    allowed_details Array(String),
    predicted_tracking_error Float64,
    relaxed Array(String),
    relaxed_from Array(Float64),
    relaxed_to Array(Float64),
    caveats Array(String)
)
ENGINE = {{.Engine "target_sets"}}
ORDER BY (date, account, published_at, id)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- One row a position and publication.
CREATE TABLE IF NOT EXISTS {{.Database}}.targets {{.OnCluster}}
(
    date Date,
    account LowCardinality(String),
    published_at DateTime64(6, 'Asia/Shanghai'),
    id LowCardinality(String),
    trade_date Date,
    status LowCardinality(String),
    symbol LowCardinality(String),
    held Int64,
    shares Int64,
    weight Float64,
    price Float64,
    flag LowCardinality(String)
)
ENGINE = {{.Engine "targets"}}
PARTITION BY toYear(date)
ORDER BY (date, account, published_at, id, symbol)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

CREATE VIEW IF NOT EXISTS {{.Database}}.target_sets_history {{.OnCluster}} AS
SELECT * FROM {{.Database}}.target_sets FINAL;

CREATE VIEW IF NOT EXISTS {{.Database}}.target_sets_latest {{.OnCluster}} AS
SELECT * FROM {{.Database}}.target_sets_history
WHERE (date, account, published_at, id) IN (
    SELECT date, account, max((published_at, id)).1, max((published_at, id)).2
    FROM {{.Database}}.target_sets GROUP BY date, account
);

CREATE VIEW IF NOT EXISTS {{.Database}}.targets_history {{.OnCluster}} AS
SELECT * FROM {{.Database}}.targets FINAL
WHERE (date, account, published_at, id) IN (SELECT date, account, published_at, id FROM {{.Database}}.target_sets);

CREATE VIEW IF NOT EXISTS {{.Database}}.targets_latest {{.OnCluster}} AS
SELECT * FROM {{.Database}}.targets FINAL
WHERE (date, account, published_at, id) IN (SELECT date, account, published_at, id FROM {{.Database}}.target_sets_latest);

package sink

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/internal/chconn"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// Statements on a cluster wait for every server.
const migrationTimeout = 3 * time.Minute

// ClickHouse's error codes.
const (
	unknownTable         = 60
	unknownDatabase      = 81
	requiredPassword     = 194
	accessDenied         = 497
	authenticationFailed = 516
)

type clickHouseSink struct {
	conn             driver.Conn
	schema           schema
	addresses        []string
	previewRetention time.Duration
}

// NewClickHouse connects, and creates or migrates the database. A preview is readable for previewRetention
// from its publication.
func NewClickHouse(ctx context.Context, settings config.ClickHouse, previewRetention time.Duration) (Sink, error) {
	s, err := openClickHouse(settings, previewRetention)
	if err != nil {
		return nil, fmt.Errorf("clickhouse: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, migrationTimeout)
	defer cancel()
	if err := s.conn.Ping(ctx); err != nil {
		return nil, errors.Join(s.describe(fmt.Errorf("%w; %s", err, connectAdvice(err))), s.Close())
	}
	if err := s.migrate(ctx); err != nil {
		return nil, errors.Join(s.describe(err), s.Close())
	}
	return s, nil
}

func openClickHouse(settings config.ClickHouse, previewRetention time.Duration) (*clickHouseSink, error) {
	if previewRetention <= 0 {
		return nil, fmt.Errorf("previews are to be kept for %s; set a retention above zero", previewRetention)
	}
	schema, err := newSchema(settings.Database, settings.Cluster)
	if err != nil {
		return nil, err
	}
	// The scores must be stored, not queued, before the row that marks them as complete is sent.
	conn, err := chconn.Open(settings, callTimeout, clickhouse.Settings{"async_insert": 0})
	if err != nil {
		return nil, err
	}
	return &clickHouseSink{conn: conn, schema: schema, addresses: settings.Addresses, previewRetention: previewRetention}, nil
}

func (s *clickHouseSink) Name() string { return "clickhouse" }

func (s *clickHouseSink) Close() error { return s.conn.Close() }

func (s *clickHouseSink) Send(ctx context.Context, p run.Publication) error {
	if err := check(p); err != nil {
		return err
	}
	return s.call(ctx, func(ctx context.Context) error {
		if err := s.insertScores(ctx, p); err != nil {
			return fmt.Errorf("writing scores: %w", err)
		}
		if err := s.insertRun(ctx, p); err != nil {
			return fmt.Errorf("writing runs: %w", err)
		}
		return nil
	})
}

// The rows are counted because a replica can have a publication's row before it has the scores.
const finalsQuery = `SELECT toString(signal), toInt32(date), run_id FROM %[1]s.runs_latest
WHERE kind = 'final' AND date >= toDate('%[2]s') AND (stocks = 0 OR (signal, date, run_id, stocks) IN (
    SELECT signal, date, run_id, toUInt32(count()) FROM %[1]s.scores_latest
    WHERE kind = 'final' AND date >= toDate('%[2]s') GROUP BY signal, date, run_id))`

func (s *clickHouseSink) Finals(ctx context.Context, since market.Date) (map[Key]string, error) {
	return s.latest(ctx, finalsQuery, since)
}

// latest runs a query, given the database and a first date, that returns a name, a date and an id in each row.
func (s *clickHouseSink) latest(ctx context.Context, query string, since market.Date) (map[Key]string, error) {
	finals := map[Key]string{}
	err := s.call(ctx, func(ctx context.Context) error {
		rows, err := s.conn.Query(ctx, fmt.Sprintf(query, s.schema.Database(), min(max(since, 0), lastDate+1)))
		if err != nil {
			return err
		}
		for err == nil && rows.Next() {
			var signal, id string
			var date int32
			err = rows.Scan(&signal, &date, &id)
			finals[Key{signal, market.Date(date)}] = id
		}
		return errors.Join(err, rows.Close())
	})
	if err != nil {
		return nil, err
	}
	return finals, nil
}

// call bounds work in time, and makes the database again if the server has come back without it.
func (s *clickHouseSink) call(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	err := work(ctx)
	if isMissing(err) {
		if err = s.migrate(ctx); err == nil {
			err = work(ctx)
		}
	}
	if err != nil {
		return s.describe(err)
	}
	return nil
}

func (s *clickHouseSink) describe(err error) error {
	if codeOf(err) == accessDenied {
		err = fmt.Errorf("%w; grant it to clickhouse.user", err)
	}
	return fmt.Errorf("clickhouse %s, database %s: %w", strings.Join(s.addresses, ","), s.schema.database, err)
}

func connectAdvice(err error) string {
	var untrusted *tls.CertificateVerificationError
	switch code := codeOf(err); {
	case code == authenticationFailed || code == requiredPassword:
		return "check clickhouse.user and its password"
	case errors.As(err, &untrusted):
		return "check clickhouse.tls.ca_file and the server's host name"
	}
	return "check that clickhouse.addresses has the native port of a running server, and that clickhouse.tls matches it"
}

func isMissing(err error) bool { return codeOf(err) == unknownTable || codeOf(err) == unknownDatabase }

func codeOf(err error) int32 {
	if exception, ok := errors.AsType[*clickhouse.Exception](err); ok {
		return exception.Code
	}
	return 0
}

//go:build integration

package sink

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/stack"
	"github.com/dailyalpha/dailyalpha/market/run"
)

func TestViewsHideDuplicatesAndHalfWrittenRunsButKeepHistory(t *testing.T) {
	d := newDatabase(t, stack.SharedClickHouse(t))
	sink := d.open().(*clickHouseSink)
	d.query("SYSTEM STOP MERGES scores")
	d.query("SYSTEM STOP MERGES runs")
	a, b := sample("alpha10", day, run.Final, 30, 1), sample("alpha10", day, run.Final, 20, 2)
	send(t, sink, publish(a, 0), publish(a, 0))
	must.Do(sink.insertScores(t.Context(), publish(b, 1))) // a crash between the two writes
	d.expectRows("SELECT count() FROM scores", "80")
	d.expectRows("SELECT count() FROM scores_history", "30")
	d.subject().expect(t, publish(a, 0))
	expectFinals(t, sink, 0, a)

	send(t, sink, publish(b, 1), publish(a, 2))
	d.subject().expect(t, publish(a, 2))
	d.expectRows("SELECT run_id FROM runs_history ORDER BY published_at", a.ID+"\n"+b.ID+"\n"+a.ID)
	d.expectRows("SELECT count() FROM scores_history GROUP BY published_at ORDER BY published_at", "30\n20\n30")
	d.expectRows("SELECT count() FROM scores_latest WHERE run_id = '"+b.ID+"'", "0")

	must.Do(sink.insertRun(t.Context(), publish(b, 3))) // a replica that has yet to fetch the scores
	d.expectRows("SELECT count() FROM scores_latest", "0")
	expectFinals(t, sink, 0)
}

func TestSendCutOffAtAnyMomentShowsAWholeRun(t *testing.T) {
	d := newDatabase(t, stack.SharedClickHouse(t))
	sink := d.open()
	runs := []*run.Run{sample("alpha10", day, run.Final, wholeMarket, 1), sample("alpha10", day, run.Final, wholeMarket, 2)}
	started := time.Now()
	send(t, sink, publish(runs[0], 0))
	const cuts = 40
	whole := time.Since(started)
	for cut := 1; cut <= cuts; cut++ {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(whole*time.Duration(cut)/cuts, cancel)
		if err := sink.Send(ctx, publish(runs[cut%2], cut)); errors.Is(err, ErrRefused) {
			t.Fatal(err)
		}
		d.expectRows("SELECT count(), uniqExact(symbol), uniqExact(run_id, published_at) FROM scores_latest", "5400\t5400\t1")
	}
	send(t, sink, publish(runs[1], cuts+1))
	d.subject().expect(t, publish(runs[1], cuts+1))
}

func TestPreviewsLeaveTheViewsWholeBeforeTheirRowsAreDeleted(t *testing.T) {
	d := newDatabase(t, stack.SharedClickHouse(t))
	aged := func(signal string, kind run.Kind, age time.Duration) run.Publication {
		return run.Publication{PublishedAt: epoch.Add(-age), Run: sample(signal, day, kind, 10, 1)}
	}
	fresh, final := aged("fresh", run.Preview, retention-time.Hour), aged("final", run.Final, 400*retention)
	send(t, d.open(), fresh, final, aged("expired", run.Preview, retention+time.Minute), aged("old", run.Preview, retention+2*time.Hour))
	for range 2 {
		d.subject().expect(t, fresh, final)
		d.expectRows("SELECT DISTINCT signal FROM scores_history ORDER BY signal", "final\nfresh")
		d.query("OPTIMIZE TABLE scores FINAL")
		d.query("OPTIMIZE TABLE runs FINAL")
	}
	d.expectRows("SELECT DISTINCT signal FROM scores ORDER BY signal", "expired\nfinal\nfresh")
	d.expectRows("SELECT signal FROM runs ORDER BY signal", "final\nfresh")
}

func TestOneDayIsReadWithoutScanningTheYears(t *testing.T) {
	d := newDatabase(t, stack.SharedClickHouse(t))
	d.open()
	const days, stocks = 1500, 1000
	const key = `toDate('2020-01-01') + intDiv(number, %d) AS date, 'alpha10', 'final', toDateTime64(date, 6), toString(date), toDateTime('2099-01-01')`
	d.query(fmt.Sprintf("INSERT INTO scores ("+keyColumns+", symbol) SELECT "+key+", toString(number %% %[1]d) FROM numbers(%d)", stocks, days*stocks))
	d.query(fmt.Sprintf("INSERT INTO runs ("+keyColumns+") SELECT "+key+" FROM numbers(%d)", 1, days))
	for _, view := range []string{"scores_latest", "scores_history"} {
		d.expectRows(fmt.Sprintf("SELECT count(), max(score) FROM %s WHERE date = '2022-06-15' SETTINGS max_rows_to_read = %d",
			view, days*stocks/50), fmt.Sprintf("%d\t0", stocks))
	}
}

func TestEnginesThatStartTogetherAllMigrate(t *testing.T) {
	d := newDatabase(t, stack.SharedClickHouse(t))
	var engines errgroup.Group
	for range 8 {
		engines.Go(func() error {
			s, err := NewClickHouse(t.Context(), d.settings, retention)
			if err != nil {
				return err
			}
			return s.Close()
		})
	}
	must.Do(engines.Wait())
	d.expectRows("SELECT version FROM migrations FINAL ORDER BY version", "1\n2")
}

func TestMigrationCutShortIsFinishedAndANewerSchemaIsRefused(t *testing.T) {
	d := newDatabase(t, stack.SharedClickHouse(t))
	p := publish(sample("alpha10", day, run.Final, 10, 1), 0)
	send(t, d.open(), p)
	d.query("DROP VIEW scores_latest")
	d.query("TRUNCATE TABLE migrations")
	d.open()
	d.subject().expect(t, p)

	d.query("INSERT INTO migrations (version) VALUES (9999)")
	_, err := NewClickHouse(t.Context(), d.settings, retention)
	must.Fail(t, err, "version 9999", "upgrade dailyalpha")
}

func TestDatabaseThatWasLostIsMadeAgain(t *testing.T) {
	d := newDatabase(t, stack.SharedClickHouse(t))
	sink, p := d.open(), publish(sample("alpha10", day, run.Final, 10, 1), 0)
	d.query("DROP DATABASE " + d.settings.Database)
	send(t, sink, p)
	d.subject().expect(t, p)
}

func TestPasswordTLSAndASpareAddress(t *testing.T) {
	t.Parallel()
	d := newDatabase(t, stack.NewClickHouse(t))
	relay, secure := stack.NewTLSRelay(t, d.server.Address)
	hung := stack.NewRelay(t, relay.Address)
	hung.Cut()
	d.settings.Addresses, d.settings.TLS = []string{hung.Address, relay.Address}, secure
	d.settings.User, d.settings.Password = stack.User, stack.SecretOf(t, stack.Password)
	p := publish(sample("alpha10", day, run.Final, 10, 1), 0)
	send(t, d.open(), p)
	d.subject().expect(t, p)

	d.settings.Addresses = []string{relay.Address}
	wary := d.settings
	wary.TLS = config.TLS{Enabled: true}
	_, err := NewClickHouse(t.Context(), wary, retention)
	must.Fail(t, err, "clickhouse.tls.ca_file")

	wrong := d.settings
	wrong.Password = stack.SecretOf(t, "not-the-password")
	_, err = NewClickHouse(t.Context(), wrong, retention)
	if must.Fail(t, err, "clickhouse.user and its password"); strings.Contains(err.Error(), "not-the-password") {
		t.Errorf("the password is in %q", err)
	}
}

// The stack's ClickHouse cannot run these statements, but its parser is the server's.
func TestStatementsForAClusterParseAndReplicateEveryTable(t *testing.T) {
	server := stack.SharedClickHouse(t)
	versions, err := schema{database: "alpha-live", cluster: "desk"}.migrations()
	must.Do(err)
	for _, statements := range versions {
		for _, statement := range statements {
			parsed := server.Query(t, "default", "SELECT formatQuerySingleLine($sql$"+statement+"$sql$) FORMAT TSVRaw")
			replicated := strings.Contains(parsed, "ReplicatedReplacingMergeTree('/clickhouse/tables/desk/alpha-live/")
			if !strings.Contains(parsed, "ON CLUSTER desk") || replicated != strings.HasPrefix(parsed, "CREATE TABLE") {
				t.Errorf("this is not for the whole cluster: %s", parsed)
			}
		}
	}
}

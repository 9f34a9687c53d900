package sink

import (
	"net"
	"testing"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/internal/must"
)

func TestBadClickHouseSettingsAreNamed(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must.Do(err)
	closed := []string{listener.Addr().String()}
	must.Do(listener.Close())
	for want, settings := range map[string]config.ClickHouse{
		"set clickhouse.addresses":           {Database: "alpha"},
		`database "" is not a plain name`:    {Addresses: closed},
		"database \"a`.b\" is not":           {Addresses: closed, Database: "a`.b"},
		`cluster "it's" is not a plain name`: {Addresses: closed, Database: "alpha", Cluster: "it's"},
		"password.env":                       {Addresses: closed, Database: "alpha", Password: config.Secret{Env: "SINK_TEST_UNSET"}},
		"native port of a running server":    {Addresses: closed, Database: "alpha"},
	} {
		_, err := NewClickHouse(t.Context(), settings, time.Hour)
		must.Fail(t, err, want)
	}
	_, err = NewClickHouse(t.Context(), config.ClickHouse{Addresses: closed, Database: "alpha"}, 0)
	must.Fail(t, err, "retention above zero")
}

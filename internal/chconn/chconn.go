// Package chconn turns the settings into a connection to ClickHouse.
package chconn

import (
	"errors"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"github.com/dailyalpha/dailyalpha/config"
)

const dialTimeout = 5 * time.Second

// Open returns a connection that dials when first used. A read timeout of 0 is the driver's own.
func Open(settings config.ClickHouse, readTimeout time.Duration, session clickhouse.Settings) (driver.Conn, error) {
	if len(settings.Addresses) == 0 {
		return nil, errors.New("no server is named; set clickhouse.addresses")
	}
	password, err := settings.Password.Read()
	if err != nil {
		return nil, err
	}
	secure, err := settings.TLS.Config()
	if err != nil {
		return nil, err
	}
	return clickhouse.Open(&clickhouse.Options{
		Addr: settings.Addresses, Auth: clickhouse.Auth{Username: settings.User, Password: password}, TLS: secure,
		ConnOpenStrategy: clickhouse.ConnOpenInOrder, DialTimeout: dialTimeout, ReadTimeout: readTimeout,
		Compression: &clickhouse.Compression{Method: clickhouse.CompressionLZ4}, Settings: session,
	})
}

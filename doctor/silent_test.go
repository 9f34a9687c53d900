package doctor_test

import (
	"context"
	"net"
	"testing"
	"time"

	"github.com/dailyalpha/dailyalpha/internal/must"
)

func TestServersAreContactedOnlyIfUsedAndSilenceIsAFailure(t *testing.T) {
	silent := must.Get(net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}))
	defer silent.Close() //nolint:errcheck // never read
	d := newDoctor(t)
	d.Settings.Signals = nil
	d.Settings.Kafka.Brokers, d.Settings.ClickHouse.Addresses = []string{silent.Addr().String()}, []string{silent.Addr().String()}
	findings := d.Run(t.Context())
	expect(t, findings, "brokers", "skipped: --kafka")
	expect(t, findings, "database", "skipped: --clickhouse")
	must.Do(silent.SetDeadline(time.Now().Add(50 * time.Millisecond)))
	if _, err := silent.Accept(); err == nil {
		t.Error("it was contacted")
	}

	d.Kafka, d.ClickHouse = true, true
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	findings = d.Run(ctx)
	expect(t, findings, "brokers", "failure: kafka.brokers")
	expect(t, findings, "database", "failure: clickhouse.addresses")
}

//go:build !integration

package broker_test

import (
	"testing"

	"github.com/twmb/franz-go/pkg/kfake"
	"go.uber.org/goleak"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/internal/must"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// newCluster is three in-process brokers here, and Apache Kafka under the integration tag.
func newCluster(t *testing.T) *cluster {
	t.Helper()
	fake, err := kfake.NewCluster(kfake.NumBrokers(3))
	must.Do(err)
	t.Cleanup(fake.Close)
	return connect(t, config.Kafka{Brokers: fake.ListenAddrs()})
}

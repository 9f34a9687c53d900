//go:build integration

package broker_test

import (
	"os"
	"testing"

	"github.com/dailyalpha/dailyalpha/internal/stack"
)

func TestMain(m *testing.M) { os.Exit(stack.Main(m)) }

// newCluster is Apache Kafka here, and three in-process brokers without the integration tag.
func newCluster(t testing.TB) *cluster {
	t.Helper()
	return connect(t, stack.SharedKafka(t).Settings(t))
}

package broker_test

import (
	"net"
	"strings"
	"testing"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/internal/must"
)

// silentServer accepts connections and never answers.
func silentServer(t *testing.T) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must.Do(err)
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

func TestUnreachableBrokerIsOneClearError(t *testing.T) {
	t.Parallel()
	closed, silent := silentServer(t), silentServer(t)
	must.Do(closed.Close())
	for _, address := range []string{closed.Addr().String(), silent.Addr().String()} {
		started := time.Now()
		_, err := broker.Dial(t.Context(), config.Kafka{Brokers: []string{address}})
		must.Fail(t, err, address, "check kafka.brokers")
		if took := time.Since(started); took > 9*time.Second || strings.Contains(err.Error(), "\n") {
			t.Fatalf("after %s: %v", took, err)
		}
	}
}

func TestOneLiveSeedIsEnough(t *testing.T) {
	settings := newCluster(t).settings
	settings.Brokers = []string{silentServer(t).Addr().String(), settings.Brokers[0]}
	_, err := dial(t, settings).EnsureTopic(t.Context(), settings.TopicPrefix+"bars", 1)
	must.Do(err)
}

func TestBadSettingsAreNamedWithoutThePassword(t *testing.T) {
	const password = "hunter\u00072"
	t.Setenv("BROKER_TEST_PASSWORD", password)
	secret, local := config.Secret{Env: "BROKER_TEST_PASSWORD"}, []string{silentServer(t).Addr().String()}
	for want, settings := range map[string]config.Kafka{
		"set kafka.brokers": {},
		"is not host:port":  {Brokers: []string{"kafka://" + local[0]}},
		"sasl.mechanism":    {Brokers: local, SASL: config.SASL{User: "desk", Password: secret}},
		"lacks a user":      {Brokers: local, SASL: config.SASL{Mechanism: "plain", Password: secret}},
		"SCRAM forbids":     {Brokers: local, SASL: config.SASL{Mechanism: "SCRAM-SHA-256", User: "desk", Password: secret}},
		"tls.enabled":       {Brokers: local, TLS: config.TLS{CAFile: "ca.pem"}},
	} {
		_, err := broker.Dial(t.Context(), settings)
		if must.Fail(t, err, want); strings.Contains(err.Error(), "hunter") {
			t.Errorf("the password is in %q", err)
		}
	}
}

package stack

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"syscall"
	"testing"
)

// KafkaOptions shape a private cluster. The zero value is one plain broker.
type KafkaOptions struct {
	Brokers int // topics are replicated on all of them by default
	Secure  bool
}

// NewKafka starts a cluster for this test alone, on free ports, and ends it with the test.
func NewKafka(t testing.TB, options KafkaOptions) *Kafka {
	t.Helper()
	k, err := planKafka(t.TempDir(), options)
	must(t, err)
	t.Cleanup(func() { k.Kill(t) })
	k.Start(t)
	return k
}

// Kill is kill -9 for every broker.
func (k *Kafka) Kill(t testing.TB) {
	t.Helper()
	for id := range k.nodes {
		k.KillBroker(t, id)
	}
}

// KillBroker is kill -9 for one broker.
func (k *Kafka) KillBroker(t testing.TB, id int) {
	t.Helper()
	must(t, k.nodes[id].kill())
}

// Start starts the brokers that were killed, with their data and ports, and waits until they serve.
func (k *Kafka) Start(t testing.TB) {
	t.Helper()
	must(t, k.start())
}

// Relay returns a way to a private cluster of one broker that can be cut for those who dial it, and only them.
func (k *Kafka) Relay(t testing.TB) *Relay {
	t.Helper()
	return startRelay(t, listen(t, k.relay), k.relayed)
}

// NewClickHouse starts a server for this test alone, on free ports, and ends it with the test.
func NewClickHouse(t testing.TB) *ClickHouse {
	t.Helper()
	c, err := planClickHouse(t.TempDir())
	must(t, err)
	t.Cleanup(func() { c.Kill(t) })
	c.Start(t)
	return c
}

// Kill is kill -9.
func (c *ClickHouse) Kill(t testing.TB) {
	t.Helper()
	must(t, c.process.kill())
}

// Start starts a killed server, with its data and ports, and waits until it serves.
func (c *ClickHouse) Start(t testing.TB) {
	t.Helper()
	must(t, c.start())
}

func (p *process) kill() error {
	if p.shared || p.detached {
		return errors.New("other tests use this server; kill one from NewKafka or NewClickHouse")
	}
	return p.end(syscall.SIGKILL)
}

func planKafka(dir string, options KafkaOptions) (*Kafka, error) {
	free, err := freeAddresses(5 + max(options.Brokers, 1))
	if err != nil {
		return nil, err
	}
	k := newKafka(dir, free[5:], free[0])
	k.relay, k.relayed = free[1], free[2]
	if options.Secure {
		k.TLSAddress, k.SASLAddress = free[3], free[4]
		k.TLS, err = writeCertificates(dir)
	}
	return k, err
}

func planClickHouse(dir string) (*ClickHouse, error) {
	free, err := freeAddresses(2)
	if err != nil {
		return nil, err
	}
	return newClickHouse(dir, free[0], free[1]), nil
}

var handedOut sync.Map

// freeAddresses picks below the ports that systems give to outgoing connections,
// one of which could otherwise take a killed server's port before it starts again.
func freeAddresses(count int) ([]string, error) {
	var free []string
	for range 1000 {
		address := fmt.Sprintf("127.0.0.1:%d", 12000+rand.IntN(20000))
		if _, taken := handedOut.LoadOrStore(address, true); !taken && checkFree(address) == nil {
			if free = append(free, address); len(free) == count {
				return free, nil
			}
		}
	}
	return nil, errors.New("no free port was found on 127.0.0.1")
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("stack: %v", err)
	}
}

package stack

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"syscall"
	"testing"
)

// shared holds the servers that the tests of one binary have in common.
var shared struct {
	sync.Mutex
	inMain    bool
	dirs      []string
	processes []*process
}

// Main runs the tests and then stops the shared servers. A package that uses those needs:
//
//	func TestMain(m *testing.M) { os.Exit(stack.Main(m)) }
func Main(m interface{ Run() int }) int {
	shared.inMain = true
	code := m.Run()
	var err error
	for _, p := range shared.processes {
		err = errors.Join(err, p.end(syscall.SIGKILL))
	}
	for _, dir := range shared.dirs {
		err = errors.Join(err, os.RemoveAll(dir))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "stack:", err)
		return 1
	}
	return code
}

// SharedKafka returns the Kafka of Up if that is running, or else one that is started once for this binary.
// Keep to the topics of Settings, and do not kill it.
func SharedKafka(t testing.TB) *Kafka {
	t.Helper()
	k, err := sharedKafka()
	must(t, err)
	return k
}

// SharedClickHouse is like SharedKafka. Keep to the database of Settings.
func SharedClickHouse(t testing.TB) *ClickHouse {
	t.Helper()
	c, err := sharedClickHouse()
	must(t, err)
	return c
}

var sharedKafka = sync.OnceValues(func() (*Kafka, error) {
	if k, _, err := standingServers(); err == nil && k.nodes[0].pid() != 0 {
		return k, nil
	}
	dir, err := sharedDir()
	if err != nil {
		return nil, err
	}
	k, err := planKafka(dir, KafkaOptions{})
	if err != nil {
		return nil, err
	}
	share(k.nodes[0])
	return k, k.start()
})

var sharedClickHouse = sync.OnceValues(func() (*ClickHouse, error) {
	if _, c, err := standingServers(); err == nil && c.process.pid() != 0 {
		return c, nil
	}
	dir, err := sharedDir()
	if err != nil {
		return nil, err
	}
	c, err := planClickHouse(dir)
	if err != nil {
		return nil, err
	}
	share(c.process)
	return c, c.start()
})

func sharedDir() (string, error) {
	shared.Lock()
	defer shared.Unlock()
	if !shared.inMain {
		return "", errors.New("nothing would stop a shared server; call stack.Main from TestMain")
	}
	dir, err := os.MkdirTemp("", "dailyalpha-stack-")
	if err == nil {
		shared.dirs = append(shared.dirs, dir)
	}
	return dir, err
}

func share(p *process) {
	shared.Lock()
	defer shared.Unlock()
	p.shared = true
	shared.processes = append(shared.processes, p)
}

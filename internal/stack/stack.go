// Package stack runs real Apache Kafka and real ClickHouse on 127.0.0.1, for development and tests.
//
// Up and Down serve the stack command. Tests use SharedKafka and SharedClickHouse, or NewKafka and
// NewClickHouse for servers of their own that they may kill. The product must not import this package.
package stack

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"
)

// The addresses of the servers that Up starts.
const (
	KafkaAddress          = "127.0.0.1:9092"
	ClickHouseAddress     = "127.0.0.1:9000"
	ClickHouseHTTPAddress = "127.0.0.1:8123"

	controllerAddress = "127.0.0.1:9093"
)

// The login that ClickHouse and a secure Kafka accept. It guards nothing: it is there to be tested.
const (
	User     = "desk"
	Password = "stack-password"
)

// Up starts whichever of the servers is not running, and leaves both running. It returns the folder of their
// data and logs, which outlasts Down.
func Up() (dir string, err error) {
	kafka, clickHouse, err := standingServers()
	if err != nil {
		return "", err
	}
	var starts errgroup.Group
	starts.Go(kafka.start)
	starts.Go(clickHouse.start)
	return filepath.Dir(kafka.dir), starts.Wait()
}

// Down stops the servers that Up started, and no other process.
func Down() error {
	kafka, clickHouse, err := standingServers()
	if err != nil {
		return err
	}
	return errors.Join(kafka.nodes[0].stop(), clickHouse.process.stop())
}

// standingServers describes the servers of Up, which may or may not be running.
func standingServers() (*Kafka, *ClickHouse, error) {
	root, err := checkoutRoot()
	if err != nil {
		return nil, nil, err
	}
	dir := filepath.Join(root, ".cache", "stack")
	kafka := newKafka(filepath.Join(dir, "kafka"), []string{KafkaAddress}, controllerAddress)
	clickHouse := newClickHouse(filepath.Join(dir, "clickhouse"), ClickHouseAddress, ClickHouseHTTPAddress)
	kafka.nodes[0].detached, clickHouse.process.detached = true, true
	return kafka, clickHouse, nil
}

// startDir is read at start-up, since tests may change folder.
var startDir, errStartDir = os.Getwd()

func checkoutRoot() (string, error) {
	if errStartDir != nil {
		return "", errStartDir
	}
	for dir := startDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return filepath.EvalSymlinks(dir)
		}
	}
	return "", fmt.Errorf("%s is not in a checkout of dailyalpha; run this from one", startDir)
}

// writeFiles puts files, by name, in a folder that it makes if need be.
func writeFiles(dir string, files map[string]string) error {
	err := os.MkdirAll(dir, 0o700)
	for name, content := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	return err
}

package stack

import (
	"context"
	"crypto/rand"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/dailyalpha/dailyalpha/config"
)

const queryTimeout = time.Minute

// Settings returns topic names that no other test has. None of the topics exists yet.
func (k *Kafka) Settings(t testing.TB) config.Kafka {
	t.Helper()
	prefix := uniqueName() + "."
	if k.nodes[0].detached {
		t.Cleanup(func() { must(t, k.deleteTopics(prefix)) })
	}
	return config.Kafka{
		Brokers:     slices.Clone(k.Brokers),
		TopicPrefix: prefix + "market.", ScoresTopic: prefix + "alpha.scores", RejectsTopic: prefix + "alpha.rejects",
	}
}

func (k *Kafka) deleteTopics(prefix string) error {
	ctx, cancel := context.WithTimeout(context.Background(), queryTimeout)
	defer cancel()
	client, err := kgo.NewClient(kgo.SeedBrokers(k.Brokers...))
	if err != nil {
		return err
	}
	admin := kadm.NewClient(client)
	defer admin.Close()
	topics, err := admin.ListTopics(ctx)
	if err != nil {
		return err
	}
	ours := slices.DeleteFunc(topics.Names(), func(name string) bool { return !strings.HasPrefix(name, prefix) })
	_, err = admin.DeleteTopics(ctx, ours...)
	return err
}

// Settings returns the name of a database that no other test has. It does not exist yet.
func (c *ClickHouse) Settings(t testing.TB) config.ClickHouse {
	t.Helper()
	database := uniqueName()
	if c.process.detached {
		t.Cleanup(func() { c.Query(t, "default", "DROP DATABASE IF EXISTS "+database) })
	}
	return config.ClickHouse{Addresses: []string{c.Address}, Database: database, User: "default"}
}

// Query runs one statement in a database and returns its rows as lines of tab-separated values.
func (c *ClickHouse) Query(t testing.TB, database, sql string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), queryTimeout)
	defer cancel()
	rows, err := c.query(ctx, database, sql)
	if err != nil {
		t.Fatalf("%s\n%v", sql, err)
	}
	return rows
}

// SecretOf keeps a password in a file for the length of the test.
func SecretOf(t testing.TB, password string) config.Secret {
	t.Helper()
	dir := t.TempDir()
	must(t, writeFiles(dir, map[string]string{"password": password + "\n"}))
	return config.Secret{File: filepath.Join(dir, "password")}
}

func uniqueName() string { return "test" + strings.ToLower(rand.Text()[:10]) }
